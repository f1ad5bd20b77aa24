#pragma once

#include "base/span.hpp"
#include "match/regex/program.hpp"

// Tests of subject bytes. The loops take several bytes a round and branch once, so that on a GPU the loads of a round
// overlap instead of waiting for each other.
namespace baleen::regex {

constexpr u32 scan_round = 8;

BALEEN_HD inline bool has(const u32* set, u32 symbol) { return set[symbol >> 5] >> (symbol & 31) & 1; }

BALEEN_HD inline u32 symbol_at(Bytes subject, u32 position) {
  return position < subject.size() ? subject[position] : end_symbol;
}

struct InSet {
  const u32* set;
  BALEEN_HD bool operator()(u32 symbol) const { return has(set, symbol); }
};

template <class Test>
BALEEN_HD u32 count_in_round(Test test, Bytes subject, u32 position) {
  u32 count = 0;
  for (u32 i = 0; i < scan_round; ++i) count += test(subject[position + i]);
  return count;
}

// The first position in [position, limit) whose byte fails the test, or else limit.
template <class Test>
BALEEN_HD u32 skip_while(Test test, Bytes subject, u32 position, u32 limit) {
  if (position == limit || !test(subject[position])) return position;
  ++position;
  while (limit - position >= scan_round && count_in_round(test, subject, position) == scan_round)
    position += scan_round;
  while (position < limit && test(subject[position])) ++position;
  return position;
}

// The first of position, position - stride, ... lowest whose symbol passes the test, or else none.
template <class Test>
BALEEN_HD u32 find_backwards(Test test, Bytes subject, u32 position, u32 lowest, u32 stride) {
  if (test(symbol_at(subject, position))) return position;
  if (stride == 1) {
    while (position - lowest >= scan_round && count_in_round(test, subject, position - scan_round) == 0)
      position -= scan_round;
  }
  while (position > lowest) {
    position -= stride;
    if (test(subject[position])) return position;
  }
  return none;
}

BALEEN_HD constexpr bool is_letter(u32 symbol) { return (symbol | 0x20) - 'a' < 26; }
BALEEN_HD constexpr bool is_digit(u32 symbol) { return symbol - '0' < 10; }
BALEEN_HD constexpr bool is_word(u32 symbol) { return is_letter(symbol) || is_digit(symbol) || symbol == '_'; }

BALEEN_HD inline bool holds(Assertion assertion, Bytes subject, u32 position, u32 search_start) {
  const u32 previous = position == 0 ? end_symbol : subject[position - 1];
  const u32 next = symbol_at(subject, position);
  switch (assertion) {
    case Assertion::subject_start:
      return position == 0;
    case Assertion::search_start:
      return position == search_start;
    case Assertion::line_start:
      return position == 0 || (previous == '\n' && next != end_symbol);
    case Assertion::subject_end:
      return next == end_symbol;
    case Assertion::last_line_end:
      return next == end_symbol || (next == '\n' && position + 1 == subject.size());
    case Assertion::line_end:
      return next == end_symbol || next == '\n';
    case Assertion::word_boundary:
      return is_word(previous) != is_word(next);
    case Assertion::not_word_boundary:
      return is_word(previous) == is_word(next);
  }
  return false;
}

}  // namespace baleen::regex
