#pragma once

#include <bit>
#include <cstring>

#include "base/span.hpp"

// Bytes eight at a time, the first in the lowest bits.
namespace baleen {

constexpr u64 each_byte = 0x0101010101010101;

// On the GPU the address has to be a multiple of eight.
BALEEN_HD inline u64 load_aligned(const u8* at) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const u64*>(at);
#else
  u64 word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
#endif
}

BALEEN_HD inline bool is_aligned(const u8* at) { return reinterpret_cast<std::uintptr_t>(at) % 8 == 0; }

BALEEN_HD inline u32 lowest_bit(u64 bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

BALEEN_HD inline u32 bit_count(u32 bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

// Some bit is set.
BALEEN_HD inline u32 highest_bit(u32 bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - std::countl_zero(bits);
#endif
}

template <class Word>
BALEEN_HD constexpr Word to_lower_word(Word word) {
  constexpr auto each = static_cast<Word>(each_byte);
  const Word low_bits = word & 0x7f * each;
  const Word capitals = (low_bits + (0x80 - 'A') * each) & ~(low_bits + (0x7f - 'Z') * each) & ~word;
  return word | (capitals & 0x80 * each) >> 2;
}

// The aligned words that hold a text. What they have beyond its two ends is undefined.
class AlignedWords {
 public:
  BALEEN_HD explicit AlignedWords(Bytes text) : text_{text} {}

  // How many bytes of the first word come before the text.
  BALEEN_HD u32 skew() const { return reinterpret_cast<std::uintptr_t>(text_.data()) % 8; }

  BALEEN_HD u32 size() const { return (skew() + text_.size() + 7) / 8; }

  BALEEN_HD u64 operator[](u32 index) const {
#ifndef __CUDA_ARCH__  // A GPU's allocations are whole words, so there the ends need no care.
    if (index * 8 < skew() || index * 8 + 8 > skew() + text_.size()) return partial_word(index);
#endif
    return load_aligned(text_.data() + (i64{index} * 8 - skew()));
  }

 private:
  u64 partial_word(u32 index) const {
    const u32 missing = index == 0 ? skew() : 0;
    const u32 start = index * 8 + missing - skew();
    if (text_.size() >= 8) {
      const u32 loaded_from = lesser(start, text_.size() - 8);
      return load_aligned(text_.data() + loaded_from) >> 8 * (start - loaded_from) << 8 * missing;
    }
    u64 word = 0;
    for (u32 at = text_.size(); at > start; --at) word = word << 8 | text_[at - 1];
    return word << 8 * missing;
  }

  Bytes text_;
};

}  // namespace baleen
