#include "match/regex/dfa_builder.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace baleen::regex {
namespace {

constexpr u32 max_nfa_states = 4096;
constexpr u32 max_dfa_states = 256;
constexpr u32 max_table_bytes = 6 * kib;
constexpr u32 max_classes = 64;

using ClassMask = u64;

struct NfaState {
  bool consumes;  // If not, it only checks the next symbol.
  u32 set;
  u32 next;
  u32 other = none;
};

// An automaton for a superset of what a tree matches.
class Nfa {
 public:
  static constexpr u32 accept = 0;

  explicit Nfa(const Node& root) : any_symbol_{index_of(SymbolSet::all())} {
    add({false, any_symbol_, none});
    start = build(root, accept);
  }

  bool too_large() const { return states.size() > max_nfa_states; }

  std::vector<NfaState> states;
  std::vector<SymbolSet> sets;
  u32 start;

 private:
  // Gives the state from which matching `node` leads to `next`.
  u32 build(const Node& node, u32 next) {
    if (too_large()) return accept;
    switch (node.kind) {
      case Kind::byte:
        return add({true, index_of(node.bytes), next});
      case Kind::sequence:
      case Kind::group:
      case Kind::atomic:
        for (size_t i = node.children.size(); i-- > 0;) next = build(node.children[i], next);
        return next;
      case Kind::alternation:
        return build_choice(node.children, 0, next);
      case Kind::conditional:
        return build_choice(node.children, 1, next);
      case Kind::repeat:
        return build_repeat(node, next);
      case Kind::backreference:
        return build_star(byte_node(SymbolSet::all_bytes()), next);
      default:
        return add({false, index_of(node.summary.passes), next});
    }
  }

  u32 build_choice(const std::vector<Node>& ways, size_t first, u32 next) {
    u32 entry = build(ways[first], next);
    for (size_t i = first + 1; i < ways.size(); ++i) entry = split(entry, build(ways[i], next));
    return entry;
  }

  // Counting n bytes can take 2^n states if an attempt may begin among them, so wide sets are hardly counted.
  u32 build_repeat(const Node& node, u32 next) {
    const Node& body = node.child();
    const u32 max_copies = body.kind == Kind::byte && body.bytes.size() <= 128 ? 8 : 3;
    u32 entry = next;
    if (node.max > max_copies)
      entry = build_star(body, next);
    else
      for (u32 i = node.min; i < node.max; ++i) entry = split(build(body, entry), next);
    for (u32 i = 0; i < lesser(node.min, max_copies); ++i) entry = build(body, entry);
    return entry;
  }

  u32 build_star(const Node& body, u32 next) {
    const u32 loop = split(next, none);
    const u32 entry = build(body, loop);
    states[loop].other = entry;
    return loop;
  }

  u32 split(u32 one, u32 other) { return add({false, any_symbol_, one, other}); }

  u32 add(const NfaState& state) {
    states.push_back(state);
    return static_cast<u32>(states.size() - 1);
  }

  u32 index_of(const SymbolSet& set) {
    const auto [entry, is_new] = set_indices_.try_emplace(set, static_cast<u32>(sets.size()));
    if (is_new) sets.push_back(set);
    return entry->second;
  }

  std::map<SymbolSet, u32> set_indices_;
  u32 any_symbol_;
};

// Groups the symbols that no set tells apart. Past the cap, a set counts as holding each class that it touches.
std::vector<SymbolSet> classes_for(const std::vector<SymbolSet>& sets) {
  static_assert(Dfa::end_class == 0);
  std::vector<SymbolSet> classes{SymbolSet::of(end_symbol), SymbolSet::all_bytes()};
  for (const SymbolSet& set : sets) {
    for (size_t i = classes.size(); i-- > 0 && classes.size() < max_classes;) {
      const SymbolSet inside = classes[i] & set;
      if (inside.empty() || inside == classes[i]) continue;
      classes[i] &= ~set;
      classes.push_back(inside);
    }
  }
  return classes;
}

// The subset construction. A DFA state is the NFA states just entered by a byte. Without an anchor, each also
// starts a new attempt.
class DfaBuilder {
 public:
  DfaBuilder(const Nfa& nfa, bool anchored)
      : nfa_{nfa}, anchored_{anchored}, classes_{classes_for(nfa.sets)}, reached_on_(nfa.states.size()) {
    for (const SymbolSet& set : nfa.sets) {
      ClassMask& mask = set_masks_.emplace_back();
      for (u32 i = 0; i < class_count(); ++i) mask |= ClassMask{!(set & classes_[i]).empty()} << i;
    }
  }

  std::vector<u32> build() && {
    static_assert(Dfa::idle == 0 && Dfa::maybe == 1);
    state_for({});
    state_for({Nfa::accept});
    const u32 initial = anchored_ ? state_for({nfa_.start}) : Dfa::idle;
    for (size_t state = 0; state < subsets_.size(); ++state) add_row(*subsets_[state]);

    Dfa dfa{initial, class_count(), {}};
    for (u32 byte = 0; byte < end_symbol; ++byte)
      while (!classes_[dfa.class_of[byte]].has(byte)) ++dfa.class_of[byte];
    std::vector<u32> words(words_in<Dfa> + (table_.size() + 3) / 4);
    std::memcpy(words.data(), &dfa, sizeof dfa);
    std::memcpy(&words[words_in<Dfa>], table_.data(), table_.size());
    return words;
  }

 private:
  using Subset = std::vector<u32>;

  u32 class_count() const { return static_cast<u32>(classes_.size()); }

  void add_row(const Subset& subset) {
    close_over(subset);
    std::vector<std::pair<u32, ClassMask>> moves;
    for (const u32 index : reached_) {
      const NfaState& state = nfa_.states[index];
      if (state.consumes) moves.emplace_back(state.next, reached_on_[index] & set_masks_[state.set]);
    }
    std::ranges::sort(moves);
    Subset next;
    for (u32 i = 0; i < class_count(); ++i) {
      next.clear();
      for (const auto& [target, mask] : moves)
        if (mask >> i & 1 && (next.empty() || next.back() != target)) next.push_back(target);
      const bool accepts = reached_on_[Nfa::accept] >> i & 1 || (!next.empty() && next.front() == Nfa::accept);
      table_.push_back(static_cast<u8>(accepts ? Dfa::maybe : state_for(next)));
    }
  }

  // Finds the states that can be reached without consuming, and for each the next classes that allow it.
  void close_over(const Subset& subset) {
    for (const u32 index : reached_) reached_on_[index] = 0;
    reached_.clear();
    if (!anchored_) reach(nfa_.start, ~ClassMask{0});
    for (const u32 index : subset) reach(index, ~ClassMask{0});
    while (!pending_.empty()) {
      const u32 index = pending_.back();
      pending_.pop_back();
      const NfaState& state = nfa_.states[index];
      const ClassMask passing = reached_on_[index] & set_masks_[state.set];
      reach(state.next, passing);
      reach(state.other, passing);
    }
  }

  void reach(u32 index, ClassMask mask) {
    if (index == none || (mask & ~reached_on_[index]) == 0) return;
    if (reached_on_[index] == 0) reached_.push_back(index);
    reached_on_[index] |= mask;
    if (!nfa_.states[index].consumes) pending_.push_back(index);
  }

  // States are made breadth first, so those beyond the cap are the ones that take the longest input to reach.
  u32 state_for(const Subset& subset) {
    if (const auto known = state_of_.find(subset); known != state_of_.end()) return known->second;
    const u32 state = static_cast<u32>(subsets_.size());
    if (state == lesser(max_dfa_states, max_table_bytes / class_count())) return Dfa::maybe;
    subsets_.push_back(&state_of_.emplace(subset, state).first->first);
    return state;
  }

  const Nfa& nfa_;
  bool anchored_;
  std::vector<SymbolSet> classes_;
  std::vector<ClassMask> set_masks_;
  std::map<Subset, u32> state_of_;
  std::vector<const Subset*> subsets_;
  std::vector<u8> table_;
  std::vector<ClassMask> reached_on_;
  std::vector<u32> reached_;
  std::vector<u32> pending_;
};

}  // namespace

std::vector<u32> build_dfa(const Node& root, bool anchored) {
  if (root.summary.max_length < 2 || root.summary.passes == SymbolSet::all()) return {};
  const Nfa nfa{root};
  return nfa.too_large() ? std::vector<u32>{} : DfaBuilder{nfa, anchored}.build();
}

}  // namespace baleen::regex
