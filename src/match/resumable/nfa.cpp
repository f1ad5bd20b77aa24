#include "match/resumable/nfa.hpp"

#include <ranges>

#include "base/error.hpp"
#include "match/resumable/layout.hpp"

namespace baleen::resumable {
namespace {

using regex::Assertion;
using regex::Kind;
using regex::Node;

// The sets of followers take the square of this in bits.
constexpr u32 most_positions = 8192;
constexpr u32 most_expansions = 8 * most_positions;

// Thompson's graph, in which anchors are plain edges. It is built from the pattern's end, so that each step is made
// knowing its successor.
class StepGraph {
 public:
  explicit StepGraph(const Node& root) : entry_{add(root, add_step({Action::match}))} {}

  Nfa to_nfa(u32 pattern) {
    Nfa nfa{.pattern = pattern};
    nfa.bytes.resize(takers_.size() + 1);
    const Positions nothing(nfa.width());
    nfa.matching = nfa.matching_at_end = nothing;
    nfa.restarts = reach_from(entry_, false, nothing).positions;

    const Reach first = reach_from(entry_, true, nothing);
    if (first.matches || first.matches_at_end) throw Error{"it matches the empty string"};
    nfa.follows.push_back(first.positions);
    for (const u32 taker : takers_ | std::views::reverse) {
      const Step& step = steps_[taker];
      const u32 position = position_of(step);
      Reach reach = reach_from(step.next, false, nothing);
      nfa.bytes[position] = *step.bytes;
      nfa.follows.push_back(std::move(reach.positions));
      if (reach.matches) add_position(nfa.matching, position);
      if (reach.matches_at_end) add_position(nfa.matching_at_end, position);
    }
    return nfa;
  }

 private:
  enum class Action : u8 { take, fork, need_start, need_end, match };

  struct Step {
    Action action;
    u32 next = 0;
    u32 other = 0;  // A fork's second way, or a taker's index.
    const regex::SymbolSet* bytes = nullptr;
    u32 last_search[2] = {};  // The last to come here before a $, and after one.
  };

  struct Reach {
    Positions positions;
    bool matches = false;
    bool matches_at_end = false;
  };

  u32 position_of(const Step& taker) const { return static_cast<u32>(takers_.size()) - taker.other; }

  u32 add_step(const Step& step) {
    steps_.push_back(step);
    return static_cast<u32>(steps_.size() - 1);
  }

  u32 add(const Node& node, u32 next) {
    if (++expansions_ > most_expansions)
      throw Error{"it is too large: over 65536 items once its repeats are written out"};
    switch (node.kind) {
      case Kind::byte:
        return add_taker(node.bytes, next);
      case Kind::sequence:
      case Kind::group:
        for (const Node& child : node.children | std::views::reverse) next = add(child, next);
        return next;
      case Kind::alternation:
        return add_alternatives(node.children, next);
      case Kind::repeat:
        return add_repeat(node, next);
      case Kind::assertion:
        return add_step({action_for(node.assertion), next});
      case Kind::reset_begin:
        return next;
      case Kind::atomic:
        throw Unsupported{"atomic groups, possessive repeats and \\R cannot be matched across chunks"};
      case Kind::backreference:
        throw Unsupported{"back references cannot be matched across chunks"};
      default:
        throw Unsupported{"look-around and conditions cannot be matched across chunks"};
    }
  }

  static Action action_for(Assertion assertion) {
    if (assertion == Assertion::subject_start || assertion == Assertion::search_start) return Action::need_start;
    if (assertion == Assertion::subject_end) return Action::need_end;
    throw Unsupported{"\\b, \\B, \\Z and the anchors of (?m) are look-around, which cannot be matched across chunks"};
  }

  u32 add_taker(const regex::SymbolSet& bytes, u32 next) {
    const u32 index = static_cast<u32>(takers_.size());
    if (index == most_positions) throw Error{"it is too large: over 8192 bytes once its repeats are written out"};
    return takers_.emplace_back(add_step({Action::take, next, index, &bytes}));
  }

  u32 add_alternatives(const std::vector<Node>& alternatives, u32 next) {
    u32 entry = add(alternatives.back(), next);
    for (size_t i = alternatives.size() - 1; i-- > 0;)
      entry = add_step({Action::fork, add(alternatives[i], next), entry});
    return entry;
  }

  u32 add_repeat(const Node& node, u32 next) {
    u32 entry = next;
    u32 required = node.min;
    if (node.max == regex::unbounded) {
      const u32 loop = add_step({Action::fork, next});
      const u32 body = add(node.child(), loop);
      steps_[loop].other = body;
      entry = required == 0 ? loop : body;
      if (required != 0) --required;
    } else {
      for (u32 i = node.min; i < node.max; ++i) entry = add_step({Action::fork, add(node.child(), entry), next});
    }
    for (u32 i = 0; i < required; ++i) entry = add(node.child(), entry);
    return entry;
  }

  // Follows all edges that take no byte.
  Reach reach_from(u32 origin, bool at_start, const Positions& nothing) {
    Reach reach{nothing};
    ++search_;
    for (pending_.emplace_back(origin, false); !pending_.empty();) {
      const auto [index, ended] = pending_.back();
      pending_.pop_back();
      Step& step = steps_[index];
      if (std::exchange(step.last_search[ended], search_) == search_) continue;
      switch (step.action) {
        case Action::take:
          if (!ended) add_position(reach.positions, position_of(step));
          break;
        case Action::fork:
          pending_.emplace_back(step.next, ended);
          pending_.emplace_back(step.other, ended);
          break;
        case Action::need_start:
          if (at_start) pending_.emplace_back(step.next, ended);
          break;
        case Action::need_end:
          pending_.emplace_back(step.next, true);
          break;
        case Action::match:
          (ended ? reach.matches_at_end : reach.matches) = true;
      }
    }
    return reach;
  }

  std::vector<Step> steps_;
  std::vector<u32> takers_;
  std::vector<std::pair<u32, bool>> pending_;
  u32 expansions_ = 0;
  u32 search_ = 0;
  u32 entry_;
};

}  // namespace

std::vector<u32> Nfa::takers() const {
  std::vector<u32> sets(byte_count * width());
  for (u32 position = 0; position < size(); ++position) {
    for (u32 i = 0; i < byte_count / 32; ++i)
      for (u32 word = bytes[position].words[i]; word != 0; word &= word - 1)
        add_position(sets, (32 * i + std::countr_zero(word)) * 32 * width() + position);
  }
  return sets;
}

Nfa build_nfa(const Node& root, u32 pattern) { return StepGraph{root}.to_nfa(pattern); }

}  // namespace baleen::resumable
