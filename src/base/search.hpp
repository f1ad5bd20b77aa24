#pragma once

#include <array>

#include "base/ascii.hpp"
#include "base/team.hpp"
#include "base/words.hpp"

// Searches for one byte or one string. Each gives the text's size if there is no occurrence at or after `from`.
namespace baleen {

// The top bit of each byte of the word that equals `wanted`, once the bits of `ignored` are set in both.
BALEEN_HD constexpr u64 equal_bytes(u64 word, u8 wanted, u8 ignored) {
  constexpr u64 low_bits = 0x7f * each_byte;
  const u64 difference = (word | ignored * each_byte) ^ (wanted | ignored) * each_byte;
  return ~(((difference & low_bits) + low_bits) | difference | low_bits);
}

// The first place that sift(word) marks as equal_bytes does. It looks at eight bytes a step.
template <class Sift>
BALEEN_HD u32 find_sifted(Bytes text, u32 from, const Sift& sift) {
  if (from >= text.size()) return text.size();
  const AlignedWords words{text};
  const u32 start = words.skew() + from;
  u64 from_start = max_u64 << start % 8 * 8;
  for (u32 index = start / 8; index < words.size(); ++index, from_start = max_u64) {
    const u64 marks = sift(words[index]) & from_start;
    if (marks != 0) return lesser(index * 8 + lowest_bit(marks) / 8 - words.skew(), text.size());
  }
  return text.size();
}

BALEEN_HD inline u32 find_byte(Bytes text, u8 wanted, u32 from = 0) {
#ifdef __CUDA_ARCH__
  return find_sifted(text, from, [=](u64 word) { return equal_bytes(word, wanted, 0); });
#else
  return lesser<size_t>(text_of(text).find(static_cast<char>(wanted), from), text.size());
#endif
}

// Passes over the starts at which the needle's first or last byte does not fit, many at a step. It gives the next start
// that may match, and leaves the last few of a text untested.
u32 skip_with_vectors(Bytes text, Bytes needle, bool nocase, u32 from);

// The needle is not empty.
BALEEN_HD inline u32 find_bytes(Bytes text, Bytes needle, bool nocase, u32 from = 0) {
  if (needle.size() > text.size()) return text.size();
  const u32 starts = text.size() - needle.size() + 1;
  const u8 ignored = nocase ? 0x20 : 0;
  const u8 first = needle[0];
  const u8 second = needle[lesser(needle.size() - 1, 1U)];
  // The last byte of a word passes on the needle's first byte alone.
  const u64 excused = needle.size() == 1 ? max_u64 : u64{0x80} << 56;
  const auto sift = [=](u64 word) {
    return equal_bytes(word, first, ignored) & (equal_bytes(word, second, ignored) >> 8 | excused);
  };
  const auto next_start = [&](u32 at) {
#ifndef __CUDA_ARCH__
    if (at + 32 < starts) at = skip_with_vectors(text, needle, nocase, at);
#endif
    return find_sifted(text.first(starts + 1), at, sift);
  };
  for (u32 at = from; (at = next_start(at)) < starts; ++at) {
    if (nocase ? starts_with_nocase(text.from(at), needle) : starts_with(text.from(at), needle)) return at;
  }
  return text.size();
}

BALEEN_HD inline u32 find_bytes(Team team, Bytes text, Bytes needle, bool nocase, u32 from) {
  constexpr u32 run = 64;
  const u32 found = team.find_first(from, text.size(), run, [&](u32 begin, u32 end) {
    const Bytes part = text.first(end + needle.size() - 1);
    const u32 at = find_bytes(part, needle, nocase, begin);
    return at < part.size() ? at : max_u32;
  });
  return lesser(found, text.size());
}

BALEEN_HD inline bool contains_nocase(Bytes text, Bytes needle) { return find_bytes(text, needle, true) < text.size(); }

// In a list whose unused entries are 0.
template <size_t Count>
BALEEN_HD bool is_listed(const std::array<u16, Count>& ports, u16 port) {
  for (const u16 listed : ports) {
    if (listed != 0 && listed == port) return true;
  }
  return false;
}

// How many leading items satisfy `before`, which must hold for a prefix of them and for no others.
template <class T, class Predicate>
BALEEN_HD u32 partition_point(Span<T> items, const Predicate& before) {
  u32 low = 0;
  u32 high = items.size();
  while (low < high) {
    const u32 middle = low + (high - low) / 2;
    if (before(items[middle])) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace baleen
