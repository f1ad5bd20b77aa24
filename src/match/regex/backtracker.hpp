#pragma once

#include "match/regex/frame_stack.hpp"
#include "match/regex/scan.hpp"
#include "match/regex/stretch_cache.hpp"

namespace baleen {

enum class RegexOutcome : u8 { match, no_match, out_of_frames, out_of_steps };

namespace regex {

// A step is an instruction, a return to a choice, or a round of a scan. All attempts of a search share the budget.
constexpr u32 base_steps = 500'000;
constexpr u32 steps_per_byte = 6;

// Runs a program's code from one start position at a time, trying choices in Perl's order.
class Backtracker {
 public:
  BALEEN_HD Backtracker(const u32* program, Bytes subject, u32 search_start, Span<RegexFrame> frames)
      : program_{program},
        code_{program + view_as<Header>(program).code},
        subject_{subject},
        search_start_{search_start},
        stack_{frames, view_as<Header>(program).slot_count},
        steps_left_{static_cast<i32>(base_steps + steps_per_byte * lesser(subject.size() - search_start, 64 * mib))} {}

  BALEEN_HD RegexOutcome attempt(u32 start) {
    pc_ = 0;
    position_ = start;
    for (bool alive = true; !stack_.overflowed();) {
      if (--steps_left_ < 0) return RegexOutcome::out_of_steps;
      if (alive) {
        const u32 word = code_[pc_];
        if (op_of(word) == Op::match) return RegexOutcome::match;
        alive = execute(op_of(word), operand_of(word));
      } else {
        RegexFrame choice;
        if (!stack_.pop_choice(choice)) return RegexOutcome::no_match;
        alive = resume(choice);
      }
    }
    return RegexOutcome::out_of_frames;
  }

  BALEEN_HD u32 match_end() const { return position_; }

  BALEEN_HD u32 match_begin(u32 start) const {
    const u32 slot = view_as<Header>(program_).match_begin_slot;
    return slot == none || stack_.slot(slot).first == none ? start : stack_.slot(slot).first;
  }

  // If the leading run ended before its maximum, a later start inside it could only reach positions already tried.
  BALEEN_HD u32 start_after_failure(u32 start) {
    const u32 leading_run = view_as<Header>(program_).leading_run;
    if (leading_run == none) return start + 1;
    const Run& run = view_as<Run>(code_ + leading_run);
    const u32 end = end_of_units(run, start, limit_of(run, start));
    return (end - start < run.max_bytes ? end : start) + 1;
  }

 private:
  // These give false when the current way has failed.
  BALEEN_HD bool execute(Op op, u32 operand) {
    const u32* const instruction = code_ + pc_++;
    switch (op) {
      case Op::literal:
        return match_literal(instruction + 1, operand);
      case Op::one_of:
        return has(program_ + operand, symbol_at(subject_, position_++));
      case Op::greedy_run:
      case Op::lazy_run:
      case Op::possessive_run:
        return enter_run(view_as<Run>(instruction));
      case Op::fork:
        return fork(view_as<Fork>(instruction));
      case Op::jump:
        pc_ = operand;
        return true;
      case Op::assertion:
        return holds(static_cast<Assertion>(operand), subject_, position_, search_start_);
      case Op::step_back:
        return step_back(operand);
      case Op::loop_reset:
        stack_.assign(operand, 0, none);
        return true;
      case Op::loop_count:
        stack_.assign(operand, stack_.slot(operand).first + 1, position_);
        return true;
      case Op::loop_test:
        test_loop(view_as<LoopTest>(instruction));
        return true;
      // Nothing returns into a body that was cut, so a mark needs no undoing.
      case Op::mark:
        stack_.slot(operand) = {0, stack_.height(), position_};
        return true;
      case Op::cut_and_rewind:
        position_ = stack_.slot(operand).second;
        [[fallthrough]];
      case Op::cut:
        cut(stack_.slot(operand).first);
        return true;
      case Op::save_position:
        stack_.assign(operand, position_, 0);
        return true;
      case Op::close_group:
        stack_.assign(operand, stack_.slot(operand + 1).first, position_);
        return true;
      case Op::require_group:
        return stack_.slot(operand).first != none;
      case Op::backreference:
      case Op::caseless_backreference:
        return match_group(stack_.slot(operand), op == Op::caseless_backreference);
      case Op::fail:
      case Op::match:
        break;
    }
    return false;
  }

  BALEEN_HD bool resume(const RegexFrame& choice) {
    pc_ = operand_of(choice.tag);
    position_ = choice.first;
    if (op_of(choice.tag) == Op::fork) return true;
    const Run& run = view_as<Run>(code_ + pc_);
    return op_of(choice.tag) == Op::greedy_run ? give_back(run, choice.second) : take_more(run, choice.second);
  }

  BALEEN_HD void charge(u32 steps) { steps_left_ -= static_cast<i32>(steps); }

  BALEEN_HD bool match_literal(const u32* pairs, u32 length) {
    if (subject_.size() - position_ < length) return false;
    for (u32 i = 0; i < length; i += 2) {
      const u32 pair = pairs[i / 2];
      const u32 second = i + 1 < length ? subject_[position_ + i + 1] : 0;
      const u32 bytes = subject_[position_ + i] | second << 16;
      if (((bytes | pair >> 8) ^ pair) & 0x00ff00ff) {
        charge(i / scan_round);
        return false;
      }
    }
    charge(length / scan_round);
    position_ += length;
    pc_ += (length + 1) / 2;
    return true;
  }

  BALEEN_HD bool match_group(const RegexFrame& group, bool caseless) {
    const u32 begin = group.first, end = group.second;
    if (begin == none || subject_.size() - position_ < end - begin) return false;
    for (u32 i = begin; i < end; ++i) {
      const u32 wanted = subject_[i];
      const u32 ignored_bits = caseless && is_letter(wanted) ? 0x20 : 0;
      if ((subject_[position_++] ^ wanted) & ~ignored_bits) return false;
      charge(i & 1);
    }
    return true;
  }

  BALEEN_HD bool fork(const Fork& ways) {
    const u32 symbol = symbol_at(subject_, position_);
    const bool preferred = has(program_ + ways.preferred_set, symbol);
    const bool other = has(program_ + ways.other_set, symbol);
    if (preferred && other) stack_.push(encode(Op::fork, ways.other), position_, 0);
    pc_ = preferred ? operand_of(ways.head) : ways.other;
    return preferred || other;
  }

  BALEEN_HD bool step_back(u32 distance) {
    if (position_ < distance) return false;
    position_ -= distance;
    return true;
  }

  BALEEN_HD void test_loop(const LoopTest& test) {
    const RegexFrame& loop = stack_.slot(operand_of(test.head));
    const bool stuck = test.max == unbounded && loop.second == position_;
    if (loop.first < test.min)
      pc_ = test.body;
    else if (loop.first == test.max || stuck)
      pc_ = test.exit;
    else
      pc_ += words_in<LoopTest> - 1;
  }

  BALEEN_HD void cut(u32 height) {
    charge(stack_.height() - height);
    stack_.drop_choices_above(height);
  }

  BALEEN_HD static u32 width_of(const Run& run) { return operand_of(run.head); }
  BALEEN_HD static const u32* unit_of(const Run& run) { return &run.head + words_in<Run>; }
  BALEEN_HD u32 address_of(const Run& run) const { return static_cast<u32>(&run.head - code_); }
  BALEEN_HD u32 limit_of(const Run& run, u32 from) const {
    return from + lesser(subject_.size() - from, run.max_bytes);
  }

  BALEEN_HD bool leave(const Run& run) {
    pc_ = address_of(run) + words_in<Run> + width_of(run);
    return true;
  }

  BALEEN_HD bool enter_run(const Run& run) {
    u32 limit = limit_of(run, position_);
    if (limit - position_ < run.min_bytes) return false;
    if (run.memo_slot != none && !consult_memo(run, limit)) return false;
    const bool lazy = op_of(run.head) == Op::lazy_run;
    const u32 lowest = position_ + run.min_bytes;
    position_ = end_of_units(run, position_, lazy ? lowest : limit);
    if (!lazy || position_ < lowest) close_memo(run, limit);
    if (position_ < lowest) return false;
    if (lazy) return take_more(run, limit);
    return op_of(run.head) == Op::greedy_run ? give_back(run, lowest) : leave(run);
  }

  // A run with a memo is entered again only after its last entry has failed, and what follows it depends on the
  // position alone. So no end of it need be tried twice, which makes patterns like a.*b.*c linear.
  BALEEN_HD bool consult_memo(const Run& run, u32& limit) {
    RegexFrame& failed = stack_.slot(run.memo_slot);
    if (failed.first == none || position_ > failed.second)
      failed.second = position_;
    else if (position_ >= failed.first)
      return false;
    else
      limit = lesser(limit, failed.first + run.min_bytes - 1);
    failed.first = position_;
    return true;
  }

  // A run that got to its limit has met the stretch that failed before, if there is one.
  BALEEN_HD void close_memo(const Run& run, u32 limit) {
    if (run.memo_slot == none) return;
    RegexFrame& failed = stack_.slot(run.memo_slot);
    failed.second = position_ == limit ? greater(failed.second, position_) : position_;
  }

  // The first byte, with its case bit set, of the back reference that follows the run; or none.
  BALEEN_HD u32 next_initial(const Run& run) const {
    if (run.next_group_slot == none) return none;
    const RegexFrame& group = stack_.slot(run.next_group_slot);
    return group.first < group.second ? subject_[group.first] | 0x20 : none;
  }

  BALEEN_HD bool give_back(const Run& run, u32 lowest) {
    const u32 width = width_of(run);
    const u32 initial = next_initial(run);
    const auto is_initial = [=](u32 symbol) { return (symbol | 0x20) == initial; };
    const u32 end = initial == none ? find_backwards(InSet{program_ + run.follow}, subject_, position_, lowest, width)
                                    : find_backwards(is_initial, subject_, position_, lowest, width);
    charge((position_ - (end == none ? lowest : end)) / scan_round);
    if (end == none) return false;
    if (end > lowest) stack_.push(encode(Op::greedy_run, address_of(run)), end - width, lowest);
    position_ = end;
    return leave(run);
  }

  BALEEN_HD bool take_more(const Run& run, u32 limit) {
    const u32 from = position_;
    const u32 initial = next_initial(run);
    const u32* const skippable = program_ + (initial == none ? run.skippable : unit_of(run)[0]);
    const auto is_skippable = [=](u32 byte) { return has(skippable, byte) & ((byte | 0x20) != initial); };
    position_ = skip_while(is_skippable, subject_, from, limit);
    charge((position_ - from) / scan_round);
    if (unit_matches(run, position_, limit))
      stack_.push(encode(Op::lazy_run, address_of(run)), position_ + width_of(run), limit);
    else
      close_memo(run, limit);
    return has(program_ + run.follow, symbol_at(subject_, position_)) && leave(run);
  }

  BALEEN_HD bool unit_matches(const Run& run, u32 position, u32 limit) {
    const u32 width = width_of(run);
    if (limit - position < width) return false;
    charge(width / scan_round);
    u32 members = 0;
    for (u32 i = 0; i < width; ++i) members += has(program_ + unit_of(run)[i], subject_[position + i]);
    return members == width;
  }

  BALEEN_HD u32 end_of_units(const Run& run, u32 position, u32 limit) {
    return width_of(run) == 1 ? end_of_members(unit_of(run)[0], position, limit)
                              : end_of_wide_units(run, position, limit);
  }

  BALEEN_HD u32 end_of_members(u32 set, u32 position, u32 limit) {
    if (set == full_set) return limit;
    const u32 from = stretches_.known_end(set, position);
    if (from >= limit) return limit;
    const u32 end = skip_while(InSet{program_ + set}, subject_, from, limit);
    charge((end - from) / scan_round);
    stretches_.remember(set, position, end);
    return end;
  }

  // Such a stretch holds only for its run and its phase. Its key is a place in the run's unit, which no set has.
  BALEEN_HD u32 end_of_wide_units(const Run& run, u32 position, u32 limit) {
    const u32 width = width_of(run);
    const u32 key = static_cast<u32>(unit_of(run) - program_) + position % width;
    u32 end = stretches_.known_end(key, position);
    if (end > limit) return limit - (limit - position) % width;
    for (; unit_matches(run, end, limit); end += width) charge(1);
    stretches_.remember(key, position, end);
    return end;
  }

  const u32* program_;
  const u32* code_;
  Bytes subject_;
  u32 search_start_;
  FrameStack stack_;
  i32 steps_left_;
  u32 pc_ = 0;
  u32 position_ = 0;
  StretchCache stretches_;
};

}  // namespace regex
}  // namespace baleen
