#pragma once

#include "match/regex/scan.hpp"

namespace baleen::regex {

// Finds the positions at which a match may begin, in time linear in the subject over a whole search.
class StartFinder {
 public:
  BALEEN_HD StartFinder(const u32* program, Bytes subject) : program_{program}, subject_{subject} {}

  // The first such position from `start` on, or else none. `start` must grow from call to call.
  BALEEN_HD u32 next(u32 start) {
    const u32 last_start = subject_.size() - header().min_length;
    for (; start <= last_start; ++start) {
      if (header().dfa != none && start >= window_end_) start = next_window(start);
      if (start > last_start) break;
      const u32 limit = header().dfa == none ? last_start : lesser(last_start, window_end_ - 1);
      start = skip_members(non_starters(), subject_, start, limit);
      if (header().starts == Starts::at_line_start && start != 0) start = next_line_start(subject_, start);
      if (start <= last_start && !has(non_starters(), symbol_at(subject_, start))) return start;
    }
    return none;
  }

 private:
  BALEEN_HD const Header& header() const { return view_as<Header>(program_); }
  BALEEN_HD const u32* non_starters() const { return program_ + header().non_starters; }

  // Runs the DFA until it says "maybe". The window opens where it was last idle, and closes where it stopped.
  BALEEN_HD u32 next_window(u32 position) {
    const Dfa& dfa = view_as<Dfa>(program_ + header().dfa);
    const u8* const next_state = reinterpret_cast<const u8*>(&dfa + 1);
    const u32 class_count = dfa.class_count;
    u32 state = Dfa::idle, window_begin = position;
    while (state != Dfa::maybe && position <= subject_.size()) {
      if (state == Dfa::idle) position = skip_members(non_starters(), subject_, position, subject_.size());
      // The classes do not depend on the state: fetched first, they leave one dependent load for each byte.
      u32 classes[scan_round];
      for (u32 i = 0; i < scan_round; ++i)
        classes[i] = position + i < subject_.size() ? dfa.class_of[subject_[position + i]] : Dfa::end_class;
      for (u32 i = 0; i < scan_round; ++i) {
        if (state == Dfa::idle) window_begin = position + i;
        state = next_state[state * class_count + classes[i]];
      }
      position += scan_round;
    }
    window_end_ = position;
    return state == Dfa::maybe ? window_begin : none;
  }

  const u32* program_;
  Bytes subject_;
  u32 window_end_ = 0;
};

}  // namespace baleen::regex
