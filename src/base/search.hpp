#pragma once

#include "base/ascii.hpp"
#include "base/team.hpp"
#include "base/words.hpp"

// Searches for one byte or one string. Each gives the text's size if there is no occurrence at or after `from`.
namespace baleen {

// The first byte that equals `wanted` once the bits of `ignored` are set in both. It looks at eight bytes a step.
BALEEN_HD inline u32 find_masked_byte(Bytes text, u8 wanted, u8 ignored, u32 from) {
  if (from >= text.size()) return text.size();
  const AlignedWords words{text};
  const u32 start = words.skew() + from;
  u64 before_start = (u64{1} << start % 8 * 8) - 1;
  for (u32 index = start / 8; index < words.size(); ++index, before_start = 0) {
    const u64 difference = ((words[index] | ignored * each_byte) ^ (wanted | ignored) * each_byte) | before_start;
    const u64 zeros = (difference - each_byte) & ~difference & 0x80 * each_byte;  // the lowest is right
    if (zeros != 0) return lesser(index * 8 + lowest_bit(zeros) / 8 - words.skew(), text.size());
  }
  return text.size();
}

BALEEN_HD inline u32 find_byte(Bytes text, u8 wanted, u32 from = 0) {
#ifdef __CUDA_ARCH__
  return find_masked_byte(text, wanted, 0, from);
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
  const Bytes starts = text.first(text.size() - needle.size() + 1);
  const u8 ignored = nocase && is_lower(to_lower(needle[0])) ? 0x20 : 0;
  const auto next_start = [&](u32 at) {
#ifndef __CUDA_ARCH__
    if (at + 32 < starts.size()) at = skip_with_vectors(text, needle, nocase, at);
#endif
    return find_masked_byte(starts, needle[0], ignored, at);
  };
  for (u32 at = from; (at = next_start(at)) < starts.size(); ++at) {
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
