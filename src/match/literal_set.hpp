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
  u32 earliest_start;  // 0 is no bound
  u32 latest_end;
  u16 gram_offset;
  bool nocase;
};

BALEEN_HD constexpr u32 hash_gram(u32 gram) { return gram * 0x9e3779b1; }

BALEEN_HD inline u32 gram_at(Bytes text, u32 offset, u32 width) {
  u32 gram = 0;
  for (u32 i = 0; i < width; ++i) gram |= u32{to_lower(text[offset + i])} << 8 * i;
  return gram;
}

// The literals that share a gram width.
struct GramTable {
  Ref<u32> bucket_starts;
  Ref<FiledLiteral> literals;
  u32 filter_offset;  // among the filter words of its set
  u32 width;
  u32 filter_shift;
  u32 bucket_shift;
  u32 reach;  // no literal ends later in a text

  // Two bits of one word, which costs one load and passes far fewer strays than one bit.
  BALEEN_HD static constexpr u32 filter_bits(u32 hash) { return 1U << (hash >> 5 & 31) | 1U << (hash >> 10 & 31); }

  // The members of a team take the text's aligned words in turn. Each filters eight before it compares anything, so
  // that on a GPU they mostly compare at the same time.
  template <class Hit>
  BALEEN_HD void scan(Image image, const u32* filters, ScanText text, u32 from, u32 to, Team team,
                      const Hit& hit) const {
    const AlignedWords words{text.bytes};
    // These two bound a gram's last byte, and count from the first word's start.
    const u32 first = words.skew() + from + width - 1;
    const u32 end = words.skew() + lesser(text.size_within(reach), to + width - 1);
    for (u32 round = first / 8 + team.rank; first < end && round * 8 < end; round += 8 * team.size) {
      u64 passed = 0;
      u64 word = 0;
      for (u32 i = 0, index = round; i < 8 && index * 8 < end; ++i, index += team.size) {
        const bool follows_on = i > 0 && team.size == 1;
        const u64 earlier = follows_on || index == 0 ? word : to_lower_word(words[index - 1]);
        word = to_lower_word(words[index]);
        passed |= u64{filter(filters + filter_offset, static_cast<u32>(earlier >> 32), word)} << 8 * i;
      }
      for (; passed != 0; passed &= passed - 1) {
        const u32 last = (round + lowest_bit(passed) / 8 * team.size) * 8 + lowest_bit(passed) % 8;
        if (last >= first && last < end) compare(image, text, last + 1 - width - words.skew(), hit);
      }
    }
  }

  // A bit for each byte of the word at which a filed gram may end.
  BALEEN_HD u32 filter(const u32* words, u32 earlier_bytes, u64 word) const {
    u32 passed = 0;
    BALEEN_UNROLL
    for (u32 i = 0; i < 8; ++i) {
      const auto window = static_cast<u32>(i < 3 ? (word << 32 | earlier_bytes) >> 8 * (i + 1) : word >> 8 * (i - 3));
      const u32 hash = hash_gram(window >> (32 - 8 * width));
      const u32 bits = words[hash >> filter_shift];
      passed |= (bits >> (hash >> 5 & 31) & bits >> (hash >> 10 & 31) & 1) << i;
    }
    return passed;
  }

  template <class Hit>
  BALEEN_HD void compare(Image image, ScanText text, u32 gram_start, const Hit& hit) const {
    const u32 gram = gram_at(text.bytes, gram_start, width);
    const u32 bucket = hash_gram(gram) >> bucket_shift;
    const u32 last = image[bucket_starts][bucket + 1];
    for (u32 i = image[bucket_starts][bucket]; i < last; ++i) {
      const FiledLiteral& filed = image[literals][i];
      if (filed.gram != gram || gram_start < filed.gram_offset) continue;
      const u32 start = gram_start - filed.gram_offset;
      if (filed.earliest_start != 0 && i64{start} - text.origin < filed.earliest_start) continue;
      const Bytes here = text.bytes.first(text.size_within(filed.latest_end)).from(start);
      const Bytes wanted = image[filed.bytes];
      if (filed.nocase ? starts_with_nocase(here, wanted) : starts_with(here, wanted)) hit(filed.id);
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
