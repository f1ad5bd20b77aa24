#pragma once

#include "rules/operation.hpp"

namespace baleen {

struct Pcre {
  Ref<u32> program;
  bool relative = false;  // the subject starts at the cursor
  bool negated = false;
  bool retries = false;
  // If it captures: this variable and the next are told where it matched, so that a later stage can find the groups.
  u8 variable = Number::constant;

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
    if (variable != Number::constant) {
      buffer.variables[variable] = reinterpret_cast<u64>(buffer.bytes.data() + start);
      buffer.variables[variable + 1] = u64{buffer.bytes.size() - start} << 32 | buffer.resume;
    }
    buffer.cursor = start + found.end;
    buffer.resume = greater(found.begin, buffer.resume) + 1;
    return retries ? Outcome::yes_for_now : Outcome::yes;
  }
};

// One group of a Pcre.
struct Capture {
  Ref<u32> program;  // it keeps that group
  u8 variable = 0;

  // Once the rule has matched. Empty if the group took nothing.
  BALEEN_HD Bytes find(Image image, const u64* variables, Span<RegexFrame> frames) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const Bytes subject{reinterpret_cast<const u8*>(variables[variable]),
                        static_cast<u32>(variables[variable + 1] >> 32)};
    const auto start = static_cast<u32>(variables[variable + 1]);
    if (subject.empty() || regex_search(image[program].data(), subject, start, frames).outcome != RegexOutcome::match)
      return {};
    const RegexFrame& group = frames[0];
    return group.first < group.second ? subject.slice(group.first, group.second - group.first) : Bytes{};
  }
};

}  // namespace baleen
