#pragma once

#include "base/span.hpp"
#include "match/regex/program.hpp"

namespace baleen {

// Scratch for regex_search. It needs no initialising.
struct RegexFrame {
  u32 tag;
  u32 first;
  u32 second;
};

namespace regex {

// The backtracker's memory: the program's slots, and above them a stack of frames. A frame is either a choice to come
// back to, tagged with the instruction that made it, or the old value of a slot.
class FrameStack {
 public:
  static constexpr Op undo = Op::save_position;

  BALEEN_HD FrameStack(Span<RegexFrame> frames, u32 slot_count) : frames_{frames}, base_{slot_count}, top_{slot_count} {
    for (u32 i = 0; i < slot_count; ++i) frames_[i] = {0, none, 0};
  }

  BALEEN_HD bool overflowed() const { return overflowed_; }
  BALEEN_HD u32 height() const { return top_; }
  BALEEN_HD RegexFrame& slot(u32 index) const { return frames_[index]; }

  BALEEN_HD void push(u32 tag, u32 first, u32 second) {
    if (top_ == frames_.size()) {
      overflowed_ = true;
      return;
    }
    frames_[top_++] = {tag, first, second};
  }

  // Changes a slot until the search backtracks past this point.
  BALEEN_HD void assign(u32 index, u32 first, u32 second) {
    RegexFrame& target = slot(index);
    push_undo(encode(undo, index), target.first, target.second);
    target.first = first;
    target.second = second;
  }

  // Takes off the latest choice, if there is one, and restores the slots to what they were then.
  BALEEN_HD bool pop_choice(RegexFrame& choice) {
    while (top_ > base_) {
      choice = frames_[--top_];
      if (op_of(choice.tag) != undo) return true;
      slot(operand_of(choice.tag)) = choice;
    }
    return false;
  }

  BALEEN_HD void drop_choices_above(u32 kept_height) {
    const u32 old_top = top_;
    top_ = kept_height;
    for (u32 i = kept_height; i < old_top; ++i) {
      const RegexFrame frame = frames_[i];
      if (op_of(frame.tag) == undo) push_undo(frame.tag, frame.first, frame.second);
    }
  }

 private:
  static constexpr u32 undo_search_depth = 4;

  // Only a slot's oldest value since the latest choice matters, so a loop that leaves no choices needs no new frames.
  BALEEN_HD void push_undo(u32 tag, u32 first, u32 second) {
    const u32 lowest = top_ - lesser(top_ - base_, undo_search_depth);
    for (u32 i = top_; i > lowest && op_of(frames_[i - 1].tag) == undo; --i)
      if (frames_[i - 1].tag == tag) return;
    push(tag, first, second);
  }

  Span<RegexFrame> frames_;
  u32 base_;
  u32 top_;
  bool overflowed_ = false;
};

}  // namespace regex
}  // namespace baleen
