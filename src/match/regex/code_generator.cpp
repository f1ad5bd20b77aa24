#include "match/regex/code_generator.hpp"

#include <cstring>
#include <map>
#include <span>

#include "base/error.hpp"
#include "match/regex/analysis.hpp"
#include "match/regex/dfa_builder.hpp"

namespace baleen::regex {
namespace {

constexpr u32 max_program_words = 1 * mib;
constexpr u32 max_unit_width = 32;
constexpr u32 max_memos = 32;
constexpr u32 min_memo_set_size = 10;

// What is known of the place where a node stands.
struct Context {
  SymbolSet follow = SymbolSet::all();  // The symbols at which the rest can match.
  bool nested = true;                   // Inside a loop, or a body that ends in a cut.
};

// A byte, or two that differ only in the case bit, as Op::literal stores it; or none.
u32 literal_code(const Node& node) {
  if (node.kind != Kind::byte) return none;
  const u32 lowest = node.bytes.lowest(), size = node.bytes.size();
  if (size == 1) return lowest;
  return size == 2 && node.bytes.has(lowest ^ 0x20) ? lowest | 0x2020 : none;
}

// Lists the set for each byte of the node, if the node is no more than that.
bool append_unit(const Node& node, std::vector<SymbolSet>& unit) {
  if (node.summary.max_length == 0 || unit.size() + node.summary.max_length > max_unit_width) return false;
  if (node.kind == Kind::byte) {
    unit.push_back(node.bytes);
    return true;
  }
  if (node.kind != Kind::sequence && (node.kind != Kind::repeat || node.min != node.max)) return false;
  for (u32 i = 0; i < (node.kind == Kind::repeat ? node.min : 1); ++i)
    for (const Node& child : node.children)
      if (!append_unit(child, unit)) return false;
  return true;
}

class Generator {
 public:
  std::vector<u32> generate(const Node& root, bool anchored, u32 kept_group) && {
    if (kept_group != 0) slot_of(kept_group);
    intern(SymbolSet::all());
    const Starts starts = anchored ? Starts::at_offset : where_matches_start(root);
    anchored = starts == Starts::at_offset;
    may_revisit_ = !anchored;
    emit(root, {.nested = false});
    put(Op::match);

    const u32 non_starters = intern(~root.summary.starts());
    const u32 code = static_cast<u32>(program_.size());
    const std::vector<u32> dfa = !anchored || may_thrash_ ? build_dfa(root, anchored) : std::vector<u32>{};
    const Header header{starts,
                        root.summary.min_length,
                        max_tail(root),
                        non_starters,
                        leading_run_,
                        slot_count_,
                        match_begin_slot_,
                        code,
                        dfa.empty() ? none : code + here()};
    std::memcpy(program_.data(), &header, sizeof header);
    program_.insert(program_.end(), code_.begin(), code_.end());
    program_.insert(program_.end(), dfa.begin(), dfa.end());
    program_.shrink_to_fit();
    return std::move(program_);
  }

 private:
  void emit(const Node& node, const Context& context) {
    if (program_.size() + code_.size() > max_program_words)
      throw Error{"the regex is too large: its program has over 4 MiB"};
    switch (node.kind) {
      case Kind::byte:
        return node.bytes.empty() ? put(Op::fail) : put(Op::one_of, intern(node.bytes));
      case Kind::sequence:
        return emit_sequence(node.children, context);
      case Kind::alternation:
        return emit_alternation(node.children, context);
      case Kind::repeat:
        return emit_repeat(node, context);
      case Kind::group:
        return emit_group(node, context);
      case Kind::atomic:
        return emit_atomic(node.child(), context);
      case Kind::look:
        return emit_with_cut(node.child(), Op::cut_and_rewind);
      case Kind::conditional:
        return emit_conditional(node, context);
      case Kind::assertion:
        return put(Op::assertion, static_cast<u32>(node.assertion));
      case Kind::reset_begin:
        if (match_begin_slot_ == none) match_begin_slot_ = slot_count_++;
        return put(Op::save_position, match_begin_slot_);
      case Kind::backreference:
        return emit_backreference(node);
      case Kind::group_is_set:
        return put(Op::require_group, slot_of(node.group));
      case Kind::step_back:
        return put(Op::step_back, node.min);
      case Kind::behind:
      case Kind::call:
        break;
    }
  }

  void emit_sequence(std::span<const Node> items, const Context& context) {
    std::vector<Context> contexts(items.size(), context);
    for (size_t i = items.size(); i-- > 1;) contexts[i - 1].follow = items[i].summary.starts(contexts[i].follow);
    for (size_t i = 0; i < items.size();) {
      const size_t length = emit_literal(items.subspan(i));
      if (length == 0) emit(items[i], contexts[i]);
      i += greater<size_t>(length, 1);
    }
  }

  // Takes as many of the items as are literal bytes.
  size_t emit_literal(std::span<const Node> items) {
    const u32 head = here();
    u32 length = 0;
    for (u32 code; length < items.size() && (code = literal_code(items[length])) != none; ++length) {
      if (length == 0) put(Op::literal);
      if (length % 2 == 0)
        code_.push_back(code);
      else
        code_.back() |= code << 16;
    }
    if (length != 0) code_[head] = encode(Op::literal, length);
    return length;
  }

  void emit_alternation(std::span<const Node> ways, const Context& context) {
    std::vector<SymbolSet> later_starts(ways.size());
    for (size_t i = ways.size(); i-- > 1;)
      later_starts[i - 1] = later_starts[i] | ways[i].summary.starts(context.follow);
    std::vector<u32> exits;
    for (size_t i = 0; i + 1 < ways.size(); ++i) {
      const u32 fork = reserve<Fork>();
      emit(ways[i], context);
      exits.push_back(reserve<u32>());
      fill_fork(fork, {fork + words_in<Fork>, ways[i].summary.starts(context.follow)}, {here(), later_starts[i]});
    }
    emit(ways.back(), context);
    for (const u32 exit : exits) code_[exit] = encode(Op::jump, here());
    may_revisit_ = true;
  }

  void emit_group(const Node& node, const Context& context) {
    const u32 slot = slot_of(node.group);
    put(Op::save_position, slot + 1);
    emit(node.child(), context);
    put(Op::close_group, slot);
  }

  void emit_backreference(const Node& node) {
    const u32 slot = slot_of(node.group);
    if (last_narrow_run_ != none && last_narrow_run_ + words_in<Run> + 1 == here())
      code_[last_narrow_run_ + offsetof(Run, next_group_slot) / sizeof(u32)] = slot;
    put(node.caseless ? Op::caseless_backreference : Op::backreference, slot);
  }

  void emit_atomic(const Node& body, const Context& context) {
    std::vector<SymbolSet> unit;
    if (body.kind != Kind::repeat || body.lazy || !append_unit(body.child(), unit)) return emit_with_cut(body, Op::cut);
    emit_run(Op::possessive_run, body, unit, context, false);
  }

  // The body's first match stands whatever follows, so it must not be steered by what follows.
  void emit_with_cut(const Node& body, Op cut) {
    const u32 slot = slot_count_++;
    put(Op::mark, slot);
    emit(body, {});
    put(cut, slot);
  }

  void emit_conditional(const Node& node, const Context& context) {
    const Node& test = node.child().kind == Kind::look ? node.child().child() : node.child();
    const u32 slot = slot_count_++;
    put(Op::mark, slot);
    const u32 fork = reserve<Fork>();
    emit(test, {});
    put(Op::cut_and_rewind, slot);
    emit(node.children[1], context);
    const u32 exit = reserve<u32>();
    fill_fork(fork, {fork + words_in<Fork>, test.summary.starts()},
              {here(), node.children[2].summary.starts(context.follow)});
    emit(node.children[2], context);
    code_[exit] = encode(Op::jump, here());
  }

  void emit_repeat(const Node& node, const Context& context) {
    std::vector<SymbolSet> unit;
    if (!append_unit(node.child(), unit)) return emit_loop(node, context);
    // If the rest cannot begin where a unit does, only the longest run can match.
    const bool has_choice = node.min != node.max && !(unit.front() & context.follow).empty();
    const Op op = !has_choice ? Op::possessive_run : node.lazy ? Op::lazy_run : Op::greedy_run;
    const bool may_be_long = node.max == unbounded && (has_choice || unit.front().size() >= min_memo_set_size);
    emit_run(op, node, unit, context, may_be_long && unit.size() == 1);
    may_thrash_ |= has_choice && (context.nested || (may_revisit_ && node.max > 1));
    may_revisit_ |= has_choice;
  }

  void emit_run(Op op, const Node& node, const std::vector<SymbolSet>& unit, const Context& context, bool wants_memo) {
    const u32 width = static_cast<u32>(unit.size());
    const bool leads = here() == 0 && width == 1 && !context.nested;
    if (leads) leading_run_ = here();
    Run run{encode(op, width), node.min * width, multiply_lengths(node.max, width), none, none, none, none};
    if (op != Op::possessive_run) run.follow = intern(context.follow);
    if (op == Op::lazy_run) run.skippable = intern(width == 1 ? unit.front() & ~context.follow : SymbolSet{});
    if (wants_memo && !leads && may_have_memo(context)) {
      run.memo_slot = slot_count_++;
      ++memo_count_;
    }
    const u32 address = reserve<Run>();
    fill(address, run);
    if (width == 1) last_narrow_run_ = address;
    // A run checks the subject's end itself, so for it any byte is as good as any symbol, and needs no scan.
    for (const SymbolSet& set : unit) code_.push_back(set == SymbolSet::all_bytes() ? full_set : intern(set));
  }

  // What follows a run with a memo must depend on no counter, cut or capture from before it.
  bool may_have_memo(const Context& context) const {
    return may_revisit_ && !context.nested && group_slots_.empty() && memo_count_ < max_memos;
  }

  void emit_loop(const Node& node, const Context& context) {
    const Summary& body = node.child().summary;
    const bool repeats = node.max > 1;
    const bool counted = repeats && (node.min > 1 || node.max != unbounded || body.min_length == 0);
    const Context inside = repeats ? Context{context.follow | body.first} : context;
    const u32 slot = counted ? slot_count_++ : none;

    if (counted)
      put(Op::loop_reset, slot);
    else if (node.min == 1)
      put(Op::jump, here() + 1 + words_in<Fork>);
    const u32 top = counted ? reserve<LoopTest>() : here();
    const u32 fork = reserve<Fork>();
    const Way again{here(), body.starts(inside.follow)};
    if (counted) put(Op::loop_count, slot);
    emit(node.child(), inside);
    if (repeats) put(Op::jump, top);

    const Way onward{here(), context.follow};
    fill_fork(fork, node.lazy ? onward : again, node.lazy ? again : onward);
    if (counted) fill(top, LoopTest{encode(Op::loop_test, slot), node.min, node.max, again.target, onward.target});
    may_thrash_ |= repeats;
    may_revisit_ = true;
  }

  struct Way {
    u32 target;
    SymbolSet starts;
  };

  void fill_fork(u32 address, const Way& preferred, const Way& other) {
    fill(address,
         Fork{encode(Op::fork, preferred.target), other.target, intern(preferred.starts), intern(other.starts)});
  }

  u32 here() const { return static_cast<u32>(code_.size()); }
  void put(Op op, u32 operand = 0) { code_.push_back(encode(op, operand)); }

  template <class Instruction>
  u32 reserve() {
    code_.resize(code_.size() + words_in<Instruction>);
    return here() - words_in<Instruction>;
  }

  template <class Instruction>
  void fill(u32 address, const Instruction& instruction) {
    std::memcpy(&code_[address], &instruction, sizeof instruction);
  }

  u32 intern(const SymbolSet& set) {
    const auto [entry, is_new] = set_offsets_.try_emplace(set, static_cast<u32>(program_.size()));
    if (is_new) program_.insert(program_.end(), set.words.begin(), set.words.end());
    return entry->second;
  }

  u32 slot_of(u32 group) {
    const auto [entry, is_new] = group_slots_.try_emplace(group, slot_count_);
    if (is_new) slot_count_ += 2;
    return entry->second;
  }

  std::vector<u32> program_ =
      std::vector<u32>(words_in<Header>);  // The header and the sets, until the code joins them.
  std::vector<u32> code_;
  std::map<SymbolSet, u32> set_offsets_;
  std::map<u32, u32> group_slots_;
  u32 slot_count_ = 0;
  u32 memo_count_ = 0;
  u32 match_begin_slot_ = none;
  u32 leading_run_ = none;
  u32 last_narrow_run_ = none;
  bool may_revisit_ = false;  // Whether one search can come to the next instruction twice.
  bool may_thrash_ = false;   // Whether one attempt can cost much more than a pass of a DFA.
};

}  // namespace

std::vector<u32> generate_program(const Node& root, bool anchored, u32 kept_group) {
  return Generator{}.generate(root, anchored, kept_group);
}

}  // namespace baleen::regex
