#pragma once

#include <array>
#include <bit>
#include <compare>
#include <string_view>

#include "match/regex/program.hpp"

namespace baleen::regex {

// A set of bytes, and perhaps of end_symbol, laid out as in a program.
struct SymbolSet {
  std::array<u32, set_words> words{};

  static SymbolSet of(u32 symbol) { return between(symbol, symbol); }
  static SymbolSet all_bytes() { return ~of(end_symbol); }
  static SymbolSet all() { return ~SymbolSet{}; }

  static SymbolSet between(u32 first, u32 last) {
    SymbolSet set;
    for (u32 symbol = first; symbol <= last; ++symbol) set.words[symbol / 32] |= 1u << symbol % 32;
    return set;
  }

  // From each range's first and last byte, as in "09af".
  static SymbolSet of_ranges(std::string_view bounds) {
    SymbolSet set;
    for (size_t i = 0; i < bounds.size(); i += 2)
      set |= between(static_cast<u8>(bounds[i]), static_cast<u8>(bounds[i + 1]));
    return set;
  }

  bool has(u32 symbol) const { return words[symbol / 32] >> symbol % 32 & 1; }
  bool empty() const { return *this == SymbolSet{}; }

  u32 size() const {
    u32 count = 0;
    for (const u32 word : words) count += word == 0 ? 0 : std::popcount(word);
    return count;
  }

  u32 lowest() const {
    for (u32 i = 0; i < set_words; ++i)
      if (words[i] != 0) return i * 32 + std::countr_zero(words[i]);
    return none;
  }

  SymbolSet other_bytes() const { return ~*this & all_bytes(); }

  SymbolSet with_both_cases() const {
    constexpr u32 letter_bits = 0x07fffffe;
    SymbolSet set = *this;
    set.words['A' / 32] |= words['a' / 32] & letter_bits;
    set.words['a' / 32] |= words['A' / 32] & letter_bits;
    return set;
  }

  SymbolSet operator~() const {
    SymbolSet set;
    for (u32 i = 0; i < set_words; ++i) set.words[i] = ~words[i];
    set.words.back() &= 1;
    return set;
  }

  SymbolSet& operator|=(const SymbolSet& other) {
    for (u32 i = 0; i < set_words; ++i) words[i] |= other.words[i];
    return *this;
  }

  SymbolSet& operator&=(const SymbolSet& other) {
    for (u32 i = 0; i < set_words; ++i) words[i] &= other.words[i];
    return *this;
  }

  friend SymbolSet operator|(SymbolSet a, const SymbolSet& b) { return a |= b; }
  friend SymbolSet operator&(SymbolSet a, const SymbolSet& b) { return a &= b; }
  auto operator<=>(const SymbolSet&) const = default;
};

}  // namespace baleen::regex
