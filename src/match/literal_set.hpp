#pragma once

#include "base/image.hpp"
#include "base/search.hpp"

// Finds many literals in one pass. Each literal is filed under one gram of its bytes, in lower case: four of them, or
// fewer if it is shorter. A bit filter passes the few positions whose gram is filed, and only there are literals
// compared. No state runs from one position to the next, so a text can be split at any point.
namespace baleen {

// Bounds on where a literal lies count from `origin`, which may be inside the bytes or before them.
struct ScanText {
  Bytes bytes;
  i32 origin = 0;

  BALEEN_HD u32 size_within(u32 reach) const {
    return reach == max_u32 ? bytes.size()
                            : static_cast<u32>(lesser<i64>(greater<i64>(i64{reach} + origin, 0), bytes.size()));
  }
};

struct FiledLiteral {
  Ref<u8> bytes;
  u32 gram;
  u32 id;
  u32 earliest_start;  // only a literal with neither bound may lie before the origin
  u32 latest_end;
  u16 gram_offset;
  bool nocase;

  BALEEN_HD bool lies_at(Image image, ScanText text, u32 start) const {
    const bool is_bounded = earliest_start != 0 || latest_end != max_u32;
    if (is_bounded && i64{start} - text.origin < earliest_start) return false;
    const Bytes here = text.bytes.first(text.size_within(latest_end)).from(start);
    return nocase ? starts_with_nocase(here, image[bytes]) : starts_with(here, image[bytes]);
  }
};

// A gram is hashed by multiplying. This factor also drops the bytes of a word that lie beyond the gram.
BALEEN_HD constexpr u32 gram_factor(u32 width) { return 0x9e3779b1 << (32 - 8 * width); }

BALEEN_HD inline u32 gram_at(Bytes text, u32 offset, u32 width) {
  u32 gram = 0;
  for (u32 i = 0; i < width; ++i) gram |= u32{to_lower(text[offset + i])} << 8 * i;
  return gram;
}

// The literals that share a gram width.
struct GramTable {
  // Short literals that must end this near the start get tables of their own, which the rest of a text is spared.
  static constexpr u32 near_start = 256;

  Ref<u32> bucket_starts;
  Ref<FiledLiteral> literals;
  u32 filter_offset;  // among the filter words of its set
  u32 width;
  u32 filter_shift;
  u32 bucket_shift;
  u32 reach;  // no literal ends later in a text

  // A gram sets two bits of one word, which costs one load and passes far fewer strays than one bit. The hash of a
  // short gram has no bits to spare for the second.
  BALEEN_HD static constexpr u32 first_bit(u32 hash, bool wide) { return hash >> (wide ? 13 : 16) & 31; }
  BALEEN_HD static constexpr u32 second_bit(u32 hash) { return hash >> 8 & 31; }

  // The members of a team take the text's aligned words in turn. Each filters eight before it compares anything, so
  // that on a GPU they mostly compare at the same time.
  template <class Hit>
  BALEEN_HD void scan(Image image, const u32* filters, ScanText text, u32 from, u32 to, Team team,
                      const Hit& hit) const {
    const u32 size = text.size_within(reach);
    if (size < from + width) return;
    const AlignedWords words{text.bytes.first(size)};
    // These two bound a gram's start, and count from the first word's.
    const u32 first = words.skew() + from;
    const u32 end = words.skew() + lesser(size - width + 1, to);
    for (u32 round = first / 8 + team.rank; round * 8 < end; round += 8 * team.size) {
      u64 passed = width == 4 ? filter_round<true>(filters + filter_offset, words, round, end, team.size)
                              : filter_round<false>(filters + filter_offset, words, round, end, team.size);
      for (; passed != 0; passed &= passed - 1) {
        const u32 start = (round + lowest_bit(passed) / 8 * team.size) * 8 + lowest_bit(passed) % 8;
        if (start >= first && start < end) compare(image, text, start - words.skew(), hit);
      }
    }
  }

  // A bit for each byte of eight words, set if a filed gram may start there.
  template <bool wide>
  BALEEN_HD u64 filter_round(const u32* filter, const AlignedWords& words, u32 index, u32 end, u32 stride) const {
    const u32 factor = gram_factor(width);
    u64 passed = 0;
    for (u32 shift = 0; shift < 64 && index * 8 < end; shift += 8, index += stride) {
      const u64 word = to_lower_word(words[index]);
      const u32 next = index + 1 < words.size() ? to_lower_word(static_cast<u32>(words[index + 1])) : 0;
      const u64 straddling = word >> 32 | u64{next} << 32;
      u32 bits = 0;
      BALEEN_UNROLL
      for (int i = 7; i >= 0; --i) {
        const u32 hash = static_cast<u32>((i < 4 ? word : straddling) >> i % 4 * 8) * factor;
        const u32 entry = filter[hash >> filter_shift];
        bits = 2 * bits + (entry >> first_bit(hash, wide) & (wide ? entry >> second_bit(hash) : 1) & 1);
      }
      passed |= u64{bits} << shift;
    }
    return passed;
  }

  template <class Hit>
  BALEEN_HD void compare(Image image, ScanText text, u32 gram_start, const Hit& hit) const {
    const u32 gram = gram_at(text.bytes, gram_start, width);
    const u32 bucket = gram * gram_factor(width) >> bucket_shift;
    const u32 last = image[bucket_starts][bucket + 1];
    for (u32 i = image[bucket_starts][bucket]; i < last; ++i) {
      const FiledLiteral& filed = image[literals][i];
      if (filed.gram != gram || gram_start < filed.gram_offset) continue;
      if (filed.lies_at(image, text, gram_start - filed.gram_offset)) hit(filed.id);
    }
  }
};

struct LiteralSet {
  Ref<GramTable> tables;
  Ref<u32> filters;
  u32 reach = 0;

  // Calls hit(id) for each occurrence whose gram starts in [from, to). Ranges that tile a text find each one once.
  template <class Hit>
  BALEEN_HD void scan(Image image, ScanText text, u32 from, u32 to, const Hit& hit) const {
    scan(image, image[filters].data(), text, from, to, {}, hit);
  }

  // The same by a team, with a copy of the filters that may be quicker to read.
  template <class Hit>
  BALEEN_HD void scan(Image image, const u32* filter_words, ScanText text, u32 from, u32 to, Team team,
                      const Hit& hit) const {
    for (const GramTable table : image[tables]) table.scan(image, filter_words, text, from, to, team, hit);
  }
};

}  // namespace baleen
