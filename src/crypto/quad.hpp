#pragma once

#include <bit>
#include <cstring>

#include "base/span.hpp"

// Blocks of 16 bytes as four words, and how they get from and to buffers of any alignment.
namespace baleen::crypto {

static_assert(std::endian::native == std::endian::little);

constexpr u32 quad_size = 16;

// The first byte is in the lowest bits of the first word, so a word is a column of AES's state.
struct Quad {
  u32 word[4];
};

BALEEN_HD inline Quad operator^(Quad a, Quad b) {
  return {{a.word[0] ^ b.word[0], a.word[1] ^ b.word[1], a.word[2] ^ b.word[2], a.word[3] ^ b.word[3]}};
}

// In constant time.
BALEEN_HD inline bool same(Quad a, Quad b) {
  const Quad difference = a ^ b;
  return (difference.word[0] | difference.word[1] | difference.word[2] | difference.word[3]) == 0;
}

// Zeros follow a shorter value.
template <class Value>
BALEEN_HD Quad quad_of(const Value& value) {
  static_assert(sizeof value <= quad_size);
  Quad quad{};
  std::memcpy(&quad, &value, sizeof value);
  return quad;
}

template <class Value>
BALEEN_HD Value quad_as(Quad quad) {
  static_assert(sizeof(Value) == quad_size && std::is_trivially_copyable_v<Value>);
  Value value;
  std::memcpy(static_cast<void*>(&value), &quad, quad_size);
  return value;
}

BALEEN_HD inline u32 swap_bytes(u32 word) {
#ifdef __CUDA_ARCH__
  return __byte_perm(word, 0, 0x0123);
#else
  return __builtin_bswap32(word);
#endif
}

// The block as a big-endian number.
struct Wide {
  u64 high, low;
};

BALEEN_HD inline Wide wide_of(Quad quad) {
  return {u64{swap_bytes(quad.word[0])} << 32 | swap_bytes(quad.word[1]),
          u64{swap_bytes(quad.word[2])} << 32 | swap_bytes(quad.word[3])};
}

BALEEN_HD inline Quad quad_of(Wide wide) {
  return {{swap_bytes(static_cast<u32>(wide.high >> 32)), swap_bytes(static_cast<u32>(wide.high)),
           swap_bytes(static_cast<u32>(wide.low >> 32)), swap_bytes(static_cast<u32>(wide.low))}};
}

// The word that starts `skipped` bytes into two words.
BALEEN_HD inline u32 straddle(u32 first, u32 second, u32 skipped) {
  return static_cast<u32>((u64{second} << 32 | first) >> 8 * (skipped % 4));
}

// An aligned word, of which the bytes from `begin` to `end` are in the buffer. The others are undefined.
BALEEN_HD inline u32 load_word(const u8* at, [[maybe_unused]] u32 begin = 0, [[maybe_unused]] u32 end = 4) {
#ifdef __CUDA_ARCH__  // A GPU's allocations are whole words, so there the ends need no care.
  return *reinterpret_cast<const u32*>(at);
#else
  u32 word = 0;
  std::memcpy(reinterpret_cast<u8*>(&word) + begin, at + begin, end - begin);
  return word;
#endif
}

BALEEN_HD inline void store_word(u8* at, u32 word) {
  assert(reinterpret_cast<std::uintptr_t>(at) % 4 == 0);
#ifdef __CUDA_ARCH__
  *reinterpret_cast<u32*>(at) = word;
#else
  std::memcpy(at, &word, sizeof word);
#endif
}

// The first block of the bytes, filled up with zeros.
BALEEN_HD inline Quad load_quad(Bytes bytes) {
  Quad quad{};
  if (bytes.size() < quad_size) {
    BALEEN_UNROLL
    for (u32 i = 0; i < quad_size - 1; ++i) {
      if (i < bytes.size()) quad.word[i / 4] |= u32{bytes.data()[i]} << i % 4 * 8;
    }
    return quad;
  }
  const u32 skew = reinterpret_cast<std::uintptr_t>(bytes.data()) % 4;
  const u8* const at = bytes.data() - skew;
  const u32 words[5] = {load_word(at, skew), load_word(at + 4), load_word(at + 8), load_word(at + 12),
                        skew == 0 ? 0 : load_word(at + 16, 0, skew)};
  BALEEN_UNROLL
  for (u32 i = 0; i < 4; ++i) quad.word[i] = straddle(words[i], words[i + 1], skew);
  return quad;
}

// Writes the first `size` bytes, at most all. It rewrites no byte around them, as that may be another thread's.
BALEEN_HD inline void store_quad(u8* at, u32 size, Quad quad) {
  const u32 lead = -reinterpret_cast<std::uintptr_t>(at) % 4;
  if (size < quad_size) {
    BALEEN_UNROLL
    for (u32 i = 0; i < quad_size - 1; ++i) {
      if (i < size) at[i] = static_cast<u8>(quad.word[i / 4] >> i % 4 * 8);
    }
    return;
  }
  BALEEN_UNROLL
  for (u32 i = 0; i < 3; ++i) store_word(at + lead + 4 * i, straddle(quad.word[i], quad.word[i + 1], lead));
  if (lead == 0) {
    store_word(at + 12, quad.word[3]);
    return;
  }
  BALEEN_UNROLL
  for (u32 i = 0; i < 4; ++i)
    at[i < lead ? i : 12 + i] = static_cast<u8>((i < lead ? quad.word[0] : quad.word[3]) >> 8 * i);
}

// Zeros all but the first `size` bytes.
BALEEN_HD inline Quad cut_quad(Quad quad, u32 size) {
  if (size >= quad_size) return quad;
  BALEEN_UNROLL
  for (u32 i = 0; i < 4; ++i) {
    if (size < 4 * i + 4) quad.word[i] &= size <= 4 * i ? 0 : (1U << size % 4 * 8) - 1;
  }
  return quad;
}

// Writes what `transform` makes of each block and its size. Only the last block can be short.
template <class Transform>
BALEEN_HD void transform_quads(Bytes in, u8* out, const Transform& transform) {
  for (Bytes rest = in; !rest.empty(); rest = rest.from(quad_size)) {
    const u32 size = lesser(rest.size(), quad_size);
    store_quad(out + (in.size() - rest.size()), size, transform(load_quad(rest), size));
  }
}

}  // namespace baleen::crypto
