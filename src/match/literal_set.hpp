#pragma once

#include "base/image.hpp"
#include "base/search.hpp"

// Finds many literals in one pass. Each literal is filed under one gram of its bytes: four of them, or fewer if it is
// shorter. A bit filter passes the few positions whose gram is filed, and only there are literals compared.
// No state runs from one position to the next, so a text can be split at any point.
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

// Grams of four bytes ignore the bit that tells the case of letters. Shorter ones would then pass too often, as with
// spaces for zeros, so they are filed in each case instead.
BALEEN_HD constexpr u32 gram_fold(u32 width) { return width == 4 ? 0x20202020 : 0; }

BALEEN_HD constexpr u32 hash_gram(u32 gram) { return gram * 0x9e3779b1; }

// The literals that share a gram width.
struct GramTable {
  Ref<u32> filter;
  Ref<u32> bucket_starts;
  Ref<FiledLiteral> literals;
  u32 width;
  u32 filter_shift;
  u32 bucket_shift;
  u32 reach;  // no literal ends later in a text

  // Two bits of one word, which costs one load and passes far fewer strays than one bit.
  BALEEN_HD static constexpr u32 filter_bits(u32 hash) { return 1U << (hash >> 5 & 31) | 1U << (hash >> 10 & 31); }

  template <class Hit>
  BALEEN_HD void scan(Image image, ScanText text, u32 from, u32 to, const Hit& hit) const {
    const u32 end = lesser(text.size_within(reach), to + width - 1);
    const Span<const u32> words = image[filter];
    const u32 unused_bits = 32 - 8 * width;
    const u32 fold = gram_fold(width);
    // A window holds four bytes, the latest at the top.
    const auto gram_of = [&](u32 window) { return (window | fold) >> unused_bits; };
    const auto passes = [&](u32 window) {
      const u32 hash = hash_gram(gram_of(window));
      return (~words[hash >> filter_shift] & filter_bits(hash)) == 0;
    };
    u32 window = 0;
    for (u32 at = from; at < end;) {
      const bool by_word = at >= from + width - 1 && end - at >= 8 && is_aligned(text.bytes.data() + at);
      const u64 word = by_word ? load_aligned(text.bytes.data() + at) : text.bytes[at];
      const auto window_at = [&](u32 i) {
        return static_cast<u32>(i < 3 ? (word << 32 | window) >> 8 * (i + 1) : word >> 8 * (i - 3));
      };
      u32 passed = at >= from + width - 1 && passes(window_at(0)) ? 1 : 0;
      if (by_word) {
        BALEEN_UNROLL
        for (u32 i = 1; i < 8; ++i) passed |= (passes(window_at(i)) ? 1U : 0U) << i;
      }
      for (; passed != 0; passed &= passed - 1) {
        const u32 i = lowest_bit(passed);
        compare(image, text, at + i + 1 - width, gram_of(window_at(i)), hit);
      }
      window = by_word ? window_at(7) : window_at(0);
      at += by_word ? 8 : 1;
    }
  }

  template <class Hit>
  BALEEN_HD void compare(Image image, ScanText text, u32 gram_at, u32 gram, const Hit& hit) const {
    const u32 bucket = hash_gram(gram) >> bucket_shift;
    const u32 last = image[bucket_starts][bucket + 1];
    for (u32 i = image[bucket_starts][bucket]; i < last; ++i) {
      const FiledLiteral& filed = image[literals][i];
      if (filed.gram != gram || gram_at < filed.gram_offset) continue;
      const u32 start = gram_at - filed.gram_offset;
      if (filed.earliest_start != 0 && i64{start} - text.origin < filed.earliest_start) continue;
      const Bytes here = text.bytes.first(text.size_within(filed.latest_end)).from(start);
      if (filed.nocase ? starts_with_nocase(here, image[filed.bytes]) : starts_with(here, image[filed.bytes]))
        hit(filed.id);
    }
  }
};

struct LiteralSet {
  Ref<GramTable> tables;
  u32 reach = 0;

  // Calls hit(id) for each occurrence whose gram starts in [from, to). Ranges that tile a text find each one once.
  template <class Hit>
  BALEEN_HD void scan(Image image, ScanText text, u32 from, u32 to, const Hit& hit) const {
    for (const GramTable table : image[tables]) table.scan(image, text, from, to, hit);
  }
};

}  // namespace baleen
