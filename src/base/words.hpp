#pragma once

#include <bit>
#include <cstring>

#include "base/span.hpp"

// Bytes eight at a time, the first in the lowest bits.
namespace baleen {

constexpr u64 each_byte = 0x0101010101010101;

// Reads an address that is a multiple of eight; the GPU faults on any other.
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

BALEEN_HD constexpr u64 to_lower_word(u64 word) {
  const u64 low_bits = word & 0x7f * each_byte;
  const u64 capitals = (low_bits + (0x80 - 'A') * each_byte) & ~(low_bits + (0x7f - 'Z') * each_byte) & ~word;
  return word | (capitals & 0x80 * each_byte) >> 2;
}

// The aligned words that hold a text. What they have beyond its two ends is undefined.
class AlignedWords {
 public:
  BALEEN_HD explicit AlignedWords(Bytes text) : text_{text} {}

  // How many bytes of the first word come before the text.
  BALEEN_HD u32 skew() const { return reinterpret_cast<std::uintptr_t>(text_.data()) % 8; }

  BALEEN_HD u64 operator[](u32 index) const {
#ifndef __CUDA_ARCH__  // A GPU's allocations are whole words, so there the ends need no care.
    if (index * 8 < skew() || index * 8 + 8 > skew() + text_.size()) {
      u64 word = 0;
      for (u32 i = 0, at = index * 8 - skew(); i < 8; ++i, ++at)
        word |= at < text_.size() ? u64{text_[at]} << 8 * i : 0;
      return word;
    }
#endif
    return load_aligned(text_.data() + (i64{index} * 8 - skew()));
  }

 private:
  Bytes text_;
};

}  // namespace baleen
