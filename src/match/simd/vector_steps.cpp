#include "match/simd/vector_steps.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstdlib>

namespace baleen::simd {

#ifdef __x86_64__

// NOLINTBEGIN(portability-simd-intrinsics)
#define BALEEN_AVX2 __attribute__((target("avx2")))

namespace {

BALEEN_AVX2 __m256i load(const u8* at) { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)); }

BALEEN_AVX2 __m256i twice(const std::array<u8, 16>& table) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data())));
}

BALEEN_AVX2 u32 top_bits(__m256i bytes) { return static_cast<u32>(_mm256_movemask_epi8(bytes)); }

// The gather instruction is slower than this on AMD's processors.
BALEEN_AVX2 __m256i gather(const u32* words, const u32* indices) {
  const auto spread = [&](u32 lane) BALEEN_AVX2 { return _mm256_set1_epi32(static_cast<int>(words[indices[lane]])); };
  const auto pair = [&](u32 lane) BALEEN_AVX2 { return _mm256_blend_epi32(spread(lane), spread(lane + 1), 0xaa); };
  return _mm256_blend_epi32(_mm256_blend_epi32(pair(0), pair(2), 0xcc), _mm256_blend_epi32(pair(4), pair(6), 0xcc),
                            0xf0);
}

template <u32 stride>
BALEEN_AVX2 void filter_with_stride(const GramBits& bits, Block block, u64* passed) {
  const u32* words = bits.words.data();
  const __m256i case_bits = _mm256_set1_epi8(0x20);
  const __m256i five_bits = _mm256_set1_epi32(31);
  const __m256i factor = _mm256_set1_epi32(static_cast<int>(bits.factor));
  const __m256i word_shift = _mm256_set1_epi32(static_cast<int>(bits.word_shift));
  const __m256i first_shift = _mm256_set1_epi32(static_cast<int>(bits.first_bit_shift()));
  const __m256i second_shift = _mm256_set1_epi32(static_cast<int>(bits.second_bit_shift()));
  const auto hashes = [&](u32 at)
                          BALEEN_AVX2 { return _mm256_mullo_epi32(load(block.bytes + at) | case_bits, factor); };

  alignas(32) u32 indices[Block::most_bytes / stride];
  u32* next = indices;
  for (u32 at = 0; at < block.size; at += 32) {
    for (u32 phase = 0; phase < 4; phase += stride, next += 8)
      _mm256_store_si256(reinterpret_cast<__m256i*>(next), _mm256_srlv_epi32(hashes(at + phase), word_shift));
  }
  next = indices;
  for (u32 at = 0; at < block.size; at += 32) {
    u32 found = 0;
    for (u32 phase = 0; phase < 4; phase += stride, next += 8) {
      const __m256i hash = hashes(at + phase);
      const __m256i word = gather(words, next);
      const __m256i first = _mm256_sllv_epi32(word, _mm256_srlv_epi32(hash, first_shift) & five_bits);
      const __m256i second = _mm256_sllv_epi32(word, _mm256_srlv_epi32(hash, second_shift) & five_bits);
      found |= (top_bits(first & second) & 0x88888888) >> (3 - phase);
    }
    std::memcpy(reinterpret_cast<u8*>(passed) + at / 8, &found, sizeof found);
  }
}

}  // namespace

bool has_vector_steps() { return __builtin_cpu_supports("avx2"); }

BALEEN_AVX2 void filter_by_nibbles(const NibbleTables& tables, Block block, u64* passed, u8* buckets) {
  const __m256i nibble = _mm256_set1_epi8(0x0f);
  __m256i low[NibbleTables::width];
  __m256i high[NibbleTables::width];
  for (u32 i = 0; i < NibbleTables::width; ++i) {
    low[i] = twice(tables.low[i]);
    high[i] = twice(tables.high[i]);
  }
  for (u32 at = 0; at < block.size; at += 32) {
    __m256i admitted = _mm256_set1_epi8(-1);
    for (u32 i = 0; i < NibbleTables::width; ++i) {
      const __m256i bytes = load(block.bytes + at + i);
      admitted &= _mm256_shuffle_epi8(low[i], bytes & nibble) &
                  _mm256_shuffle_epi8(high[i], _mm256_srli_epi16(bytes, 4) & nibble);
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(buckets + at), admitted);
    const u32 found = ~top_bits(_mm256_cmpeq_epi8(admitted, _mm256_setzero_si256()));
    std::memcpy(reinterpret_cast<u8*>(passed) + at / 8, &found, sizeof found);
  }
}

void filter_by_grams(const GramBits& bits, const Block& block, u64* passed) {
  bits.stride == 1 ? filter_with_stride<1>(bits, block, passed) : filter_with_stride<2>(bits, block, passed);
}
// NOLINTEND(portability-simd-intrinsics)

#else

bool has_vector_steps() { return false; }
void filter_by_nibbles(const NibbleTables&, Block, u64*, u8*) { std::abort(); }
void filter_by_grams(const GramBits&, const Block&, u64*) { std::abort(); }

#endif

}  // namespace baleen::simd
