#pragma once

#include "base/span.hpp"

namespace baleen {

// A test or a change of one of a flow's counters. Each counter has two words: its value, and whether it has one.
struct Flowint {
  enum class Kind : u8 { is_set, is_not_set, below, at_most, equal, unequal, at_least, above, assign, add, subtract };
  static constexpr u32 word_count = 2;

  Kind kind;
  bool operand_is_counter = false;
  u32 counter = 0;
  u32 operand = 0;

  BALEEN_HD bool is_test() const { return kind < Kind::assign; }

  BALEEN_HD bool holds(Span<const u32> words) const {
    if (words[word_count * counter + 1] == 0) return kind == Kind::is_not_set;
    const u32 value = words[word_count * counter];
    const u32 other = operand_in(words);
    if (kind <= Kind::is_not_set) return kind == Kind::is_set;
    if (value == other) return kind == Kind::at_most || kind == Kind::equal || kind == Kind::at_least;
    return kind == Kind::unequal || (value < other ? kind <= Kind::at_most : kind >= Kind::at_least);
  }

  // An addition starts a counter, but a subtraction does not.
  BALEEN_HD void apply(Span<u32> words) const {
    u32& has_value = words[word_count * counter + 1];
    if (kind == Kind::subtract && has_value == 0) return;
    u32& value = words[word_count * counter];
    const u32 other = operand_in(words);
    value = kind == Kind::assign ? other : (kind == Kind::add ? value + other : value - other);
    has_value = 1;
  }

 private:
  BALEEN_HD u32 operand_in(Span<const u32> words) const {
    return operand_is_counter ? words[word_count * operand] : operand;
  }
};

}  // namespace baleen
