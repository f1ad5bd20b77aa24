#pragma once

#include "rules/operation.hpp"

namespace baleen {

struct Pcre {
  Ref<u32> program;
  bool relative = false;  // the subject starts at the cursor
  bool negated = false;
  bool retries = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const u32 start = relative ? buffer.cursor : 0;
    const RegexMatch found =
        regex_search(buffer.image[program].data(), buffer.bytes.from(start), buffer.resume, buffer.frames, buffer.team);
    if (found.outcome == RegexOutcome::no_match) return negated ? Outcome::yes : Outcome::no;
    if (found.outcome != RegexOutcome::match) {
      buffer.regex_fault = found.outcome;
      return Outcome::hopeless;
    }
    if (negated) return Outcome::no;
    buffer.cursor = start + found.end;
    buffer.resume = greater(found.begin, buffer.resume) + 1;
    return retries ? Outcome::yes_for_now : Outcome::yes;
  }
};

}  // namespace baleen
