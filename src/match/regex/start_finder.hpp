#pragma once

#include "base/team.hpp"
#include "match/regex/scan.hpp"

namespace baleen::regex {

// Finds the positions at which a match may begin, in time linear in the subject over a whole search.
class StartFinder {
 public:
  BALEEN_HD StartFinder(const u32* program, Bytes subject) : program_{program}, subject_{subject} {}

  // For an anchored pattern. It says yes if it has not made up its mind after `patience` bytes.
  BALEEN_HD bool may_match_at(u32 start, u32 patience) const {
    if (header().dfa == none) return true;
    u32 state = dfa().initial, last_idle = 0;
    for (u32 position = start; state > Dfa::maybe && position <= subject_.size(); position += scan_round) {
      if (position - start >= patience) return true;
      state = run_round(state, position, last_idle);
    }
    return state == Dfa::maybe;
  }

  // For other patterns: the first such position from `start` on, or else none. `start` must grow from call to call.
  BALEEN_HD u32 next(u32 start) {
    const u32 last_start = subject_.size() - header().min_length;
    for (; start <= last_start; ++start) {
      if (header().dfa != none && start >= window_end_) start = next_window(start);
      if (start > last_start) break;
      const u32 limit = header().dfa == none ? last_start : lesser(last_start, window_end_ - 1);
      start = skip_while(non_starters(), subject_, start, limit);
      if (header().starts == Starts::at_line_start && start != 0) start = next_line_start(start);
      if (start <= last_start && !non_starters()(symbol_at(subject_, start))) return start;
    }
    return none;
  }

  // True only if next(start) would find nothing. Each member runs the DFA from idle over its own share, and on until it
  // is idle again. Where the run from `start` is idle a later member's is too, so between them they follow that run.
  BALEEN_HD bool rules_out(u32 start, Team team) const {
    if (header().dfa == none) return false;
    const u32 share = (subject_.size() - start) / team.size + 1;
    u32 position = start + team.rank * share, state = Dfa::idle, last_idle = 0;
    const u32 share_end = position + share;
    for (; state != Dfa::maybe && position <= subject_.size() && last_idle < share_end; position += scan_round)
      state = run_round(state, position, last_idle);
    return !team.any(state == Dfa::maybe);
  }

 private:
  BALEEN_HD const Header& header() const { return view_as<Header>(program_); }
  BALEEN_HD const Dfa& dfa() const { return view_as<Dfa>(program_ + header().dfa); }
  BALEEN_HD InSet non_starters() const { return {program_ + header().non_starters}; }

  BALEEN_HD u32 next_line_start(u32 position) const {
    return skip_while([](u32 byte) { return byte != '\n'; }, subject_, position - 1, subject_.size()) + 1;
  }

  // Runs the DFA until it says "maybe". The window opens where it was last idle, and closes where it stopped.
  BALEEN_HD u32 next_window(u32 position) {
    u32 state = Dfa::idle, last_idle = position;
    for (; state != Dfa::maybe && position <= subject_.size(); position += scan_round) {
      if (state == Dfa::idle) position = skip_while(non_starters(), subject_, position, subject_.size());
      state = run_round(state, position, last_idle);
    }
    window_end_ = position;
    return state == Dfa::maybe ? last_idle : none;
  }

  // The classes do not depend on the state: fetched first, they leave one dependent load for each byte.
  BALEEN_HD u32 run_round(u32 state, u32 position, u32& last_idle) const {
    const u8* const next_state = reinterpret_cast<const u8*>(&dfa() + 1);
    const u32 class_count = dfa().class_count;
    u32 classes[scan_round];
    for (u32 i = 0; i < scan_round; ++i)
      classes[i] = position + i < subject_.size() ? dfa().class_of[subject_[position + i]] : Dfa::end_class;
    for (u32 i = 0; i < scan_round; ++i) {
      if (state == Dfa::idle) last_idle = position + i;
      state = next_state[state * class_count + classes[i]];
    }
    return state;
  }

  const u32* program_;
  Bytes subject_;
  u32 window_end_ = 0;
};

}  // namespace baleen::regex
