#pragma once

#include "base/span.hpp"

namespace baleen {

// A GPU searches and copies by aligned words, which would reach beyond a plain string literal.
template <size_t N>
struct alignas(u64) PaddedText {
  u8 bytes[round_up(N, sizeof(u64))] = {};

  consteval PaddedText(const char (&text)[N]) {  // NOLINT(*-explicit-*): a literal has to convert
    for (size_t i = 0; i < N; ++i) bytes[i] = static_cast<u8>(text[i]);
  }
  BALEEN_HD constexpr Bytes view() const { return {bytes, N - 1}; }
};

template <PaddedText Text>
BALEEN_HD Bytes literal() {
  static constexpr PaddedText stored = Text;
  return stored.view();
}

BALEEN_HD constexpr bool is_digit(u8 c) { return c >= '0' && c <= '9'; }
BALEEN_HD constexpr bool is_upper(u8 c) { return c >= 'A' && c <= 'Z'; }
BALEEN_HD constexpr bool is_lower(u8 c) { return c >= 'a' && c <= 'z'; }
BALEEN_HD constexpr bool is_blank(u8 c) { return c == ' ' || c == '\t'; }
BALEEN_HD constexpr bool is_space(u8 c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
BALEEN_HD constexpr u8 to_lower(u8 c) { return is_upper(c) ? static_cast<u8>(c | 0x20) : c; }
BALEEN_HD constexpr u8 to_upper(u8 c) { return is_lower(c) ? static_cast<u8>(c & ~0x20) : c; }

// 0 to 15 for a hexadecimal digit, and 16 for any other byte.
BALEEN_HD constexpr u32 digit_value(u8 c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : 16;
}

BALEEN_HD inline bool starts_with(Bytes text, Bytes prefix) {
  if (text.size() < prefix.size()) return false;
  for (u32 i = 0; i < prefix.size(); ++i) {
    if (text[i] != prefix[i]) return false;
  }
  return true;
}

BALEEN_HD inline bool starts_with_nocase(Bytes text, Bytes prefix) {
  if (text.size() < prefix.size()) return false;
  for (u32 i = 0; i < prefix.size(); ++i) {
    if (to_lower(text[i]) != to_lower(prefix[i])) return false;
  }
  return true;
}

BALEEN_HD inline bool equal(Bytes a, Bytes b) { return a.size() == b.size() && starts_with(a, b); }
BALEEN_HD inline bool equal_nocase(Bytes a, Bytes b) { return a.size() == b.size() && starts_with_nocase(a, b); }

BALEEN_HD inline Bytes trim_front(Bytes text) {
  while (!text.empty() && is_space(text[0])) text = text.from(1);
  return text;
}

BALEEN_HD inline Bytes trim_back(Bytes text) {
  while (!text.empty() && is_space(text.back())) text = text.first(text.size() - 1);
  return text;
}

BALEEN_HD inline Bytes trim(Bytes text) { return trim_back(trim_front(text)); }

// The bytes up to the first white space.
BALEEN_HD inline Bytes first_word(Bytes text) {
  u32 size = 0;
  while (size < text.size() && !is_space(text[size])) ++size;
  return text.first(size);
}

}  // namespace baleen
