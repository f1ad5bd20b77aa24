#pragma once

#include <array>

#include "match/simd/probe.hpp"

// The loops that touch every byte. Each sets a bit of `passed` for each position of the block that its filter passes.
namespace baleen::simd {

// Whether this processor has the instructions that they need.
bool has_vector_steps();

// For each of four bytes in a row, the buckets that admit each value of its low and of its high four bits.
struct NibbleTables {
  static constexpr u32 width = 4;
  static constexpr u32 buckets = 8;

  std::array<std::array<u8, 16>, width> low{};
  std::array<std::array<u8, 16>, width> high{};
};

// Also gives, for each position, the buckets that admit it.
void filter_by_nibbles(const NibbleTables& tables, Block block, u64* passed, u8* buckets);

// A Bloom filter of grams, blind to case, in which a gram sets two bits of one word.
struct GramBits {
  std::vector<u32> words;
  u32 factor = 0;
  u32 word_shift = 0;
  u32 stride = 1;  // 1 or 2

  u32 hash(u32 gram) const { return (gram | 0x20202020) * factor; }
  u32 first_bit_shift() const { return word_shift - 5; }
  u32 second_bit_shift() const { return word_shift - 10; }
  void add(u32 hash) {
    words[hash >> word_shift] |=
        1U << (31 - (hash >> first_bit_shift()) % 32) | 1U << (31 - (hash >> second_bit_shift()) % 32);
  }
};

void filter_by_grams(const GramBits& bits, const Block& block, u64* passed);

}  // namespace baleen::simd
