#pragma once

#include "rules/keywords/instruction_sets.hpp"
#include "rules/rule_image.hpp"

namespace baleen {

enum class ClauseResult : u8 { no, yes, out_of_frames, regex_limit, recursion_limit };

// Runs a clause's tests on one buffer. When a test fails, the latest one that has another match to offer goes again.
BALEEN_HD BALEEN_OUTLINE inline ClauseResult run_clause(Span<const Instruction> tests, BufferMatch buffer,
                                                        u32 recursion_limit) {
  struct Retry {
    u32 test;
    u32 cursor;
    u32 resume;
  };
  Retry retries[Clause::most_instructions];
  u32 retry_count = 0;
  for (u32 at = 0, evaluations = 0; at < tests.size();) {
    if (++evaluations > recursion_limit) return ClauseResult::recursion_limit;
    const u32 cursor = buffer.cursor;
    const Outcome outcome = BufferInstructions::run<Outcome>(buffer.image, tests[at], buffer);
    if (buffer.regex_fault == RegexOutcome::out_of_frames) return ClauseResult::out_of_frames;
    if (buffer.regex_fault == RegexOutcome::out_of_steps) return ClauseResult::regex_limit;
    if (outcome == Outcome::hopeless || (outcome == Outcome::no && retry_count == 0)) return ClauseResult::no;
    if (outcome == Outcome::no) {
      const Retry retry = retries[--retry_count];
      at = retry.test;
      buffer.cursor = retry.cursor;
      buffer.resume = retry.resume;
      continue;
    }
    if (outcome == Outcome::yes_for_now) retries[retry_count++] = {at, cursor, buffer.resume};
    if (outcome == Outcome::yes_for_good) retry_count = 0;
    buffer.resume = 0;
    ++at;
  }
  return ClauseResult::yes;
}

}  // namespace baleen
