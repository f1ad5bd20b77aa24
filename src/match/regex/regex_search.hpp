#pragma once

#include "base/span.hpp"
#include "match/regex/backtracker.hpp"
#include "match/regex/start_finder.hpp"

namespace baleen {

struct RegexMatch {
  RegexOutcome outcome;
  u32 begin, end;  // Zero unless there is a match.
};

// Finds the match that pcre2_match would. Look-behind and \b see the bytes before `start_offset`.
// After out_of_frames a call with more frames may succeed; no other outcome depends on their number.
BALEEN_HD BALEEN_OUTLINE inline RegexMatch regex_search(const u32* program, Bytes subject, u32 start_offset,
                                                        Span<RegexFrame> frames, Team team = {}) {
  const auto& header = regex::view_as<regex::Header>(program);
  const u32 size = subject.size();
  if (start_offset > size || size - start_offset < header.min_length) return {RegexOutcome::no_match, 0, 0};
  if (frames.size() < header.slot_count) return {RegexOutcome::out_of_frames, 0, 0};

  regex::StartFinder starts{program, subject};
  const bool anchored = header.starts == regex::Starts::at_offset;
  u32 start = size - lesser(size - start_offset, header.max_tail);
  // The DFA reads a back reference as any text, and so can run to the end where the backtracker fails at once.
  constexpr u32 first_look = 128;
  if (anchored && (start != start_offset || !starts.may_match_at(start, first_look)))
    return {RegexOutcome::no_match, 0, 0};

  if (!anchored && team.size > 1 && starts.rules_out(start, team)) return {RegexOutcome::no_match, 0, 0};

  regex::Backtracker backtracker{program, subject, start_offset, frames};
  while (anchored || (start = starts.next(start)) != regex::none) {
    const RegexOutcome outcome = backtracker.attempt(start);
    if (outcome == RegexOutcome::match) return {outcome, backtracker.match_begin(start), backtracker.match_end()};
    if (anchored && outcome == RegexOutcome::out_of_steps && !starts.may_match_at(start, regex::unbounded)) break;
    if (outcome != RegexOutcome::no_match || anchored) return {outcome, 0, 0};
    start = backtracker.start_after_failure(start);
  }
  return {RegexOutcome::no_match, 0, 0};
}

}  // namespace baleen
