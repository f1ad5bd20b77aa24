#pragma once

#include <array>

#include "base/span.hpp"

// These name certificates and clients. Neither is relied on for security.
namespace baleen {

BALEEN_HD constexpr u32 rotate_left(u32 word, u32 bits) { return word << bits | word >> (32 - bits); }

// Pads a text as all the digests do, and calls compress(words) for each block of 16 words.
template <class Compress>
BALEEN_HD void for_each_block(Bytes text, bool big_endian, const Compress& compress) {
  const u64 padded_size = round_up<u64>(u64{text.size()} + 9, 64);
  const auto plain = [&](u64 at) -> u32 { return text.data()[at]; };
  const auto padded = [&](u64 at) -> u32 {
    if (at <= text.size()) return at < text.size() ? text[static_cast<u32>(at)] : 0x80;
    if (at + 8 < padded_size) return 0;
    return static_cast<u8>(u64{text.size()} * 8 >> (big_endian ? 7 - at % 8 : at % 8) * 8);
  };
  for (u64 block = 0; block < padded_size; block += 64) {
    std::array<u32, 16> words{};
    for (u32 i = 0; i < 16; ++i) {
      const u64 at = block + u64{4} * i;
      const auto word = [&](const auto& byte) {
        return big_endian ? byte(at) << 24 | byte(at + 1) << 16 | byte(at + 2) << 8 | byte(at + 3)
                          : byte(at) | byte(at + 1) << 8 | byte(at + 2) << 16 | byte(at + 3) << 24;
      };
      const bool is_zero = at > text.size() && at + 8 < padded_size;
      if (!is_zero) words[i] = at + 4 <= text.size() ? word(plain) : word(padded);
    }
    compress(words);
  }
}

BALEEN_HD BALEEN_OUTLINE inline std::array<u8, 20> sha1(Bytes text) {  // FIPS 180-4
  std::array<u32, 5> hash{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  for_each_block(text, true, [&](std::array<u32, 16>& w) {
    std::array<u32, 5> v = hash;
    for (u32 t = 0; t < 80; ++t) {
      if (t >= 16) w[t % 16] = rotate_left(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
      u32 mixed = (v[1] ^ v[2] ^ v[3]) + (t < 40 ? 0x6ed9eba1 : 0xca62c1d6);
      if (t < 20) mixed = ((v[1] & v[2]) | (~v[1] & v[3])) + 0x5a827999;
      if (t >= 40 && t < 60) mixed = ((v[1] & v[2]) | (v[1] & v[3]) | (v[2] & v[3])) + 0x8f1bbcdc;
      v = {rotate_left(v[0], 5) + mixed + v[4] + w[t % 16], v[0], rotate_left(v[1], 30), v[2], v[3]};
    }
    for (u32 i = 0; i < 5; ++i) hash[i] += v[i];
  });
  std::array<u8, 20> digest{};
  for (u32 i = 0; i < 20; ++i) digest[i] = static_cast<u8>(hash[i / 4] >> (24 - i % 4 * 8));
  return digest;
}

BALEEN_HD BALEEN_OUTLINE inline std::array<u8, 16> md5(Bytes text) {  // RFC 1321
  // The integer part of 2^32 * |sin(i + 1)|.
  const std::array<u32, 64> sines{
      0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
      0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
      0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
      0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
      0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
      0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
      0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
      0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
  const std::array<u8, 16> shifts{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<u32, 4> hash{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for_each_block(text, false, [&](const std::array<u32, 16>& w) {
    std::array<u32, 4> v = hash;
    BALEEN_UNROLL
    for (u32 t = 0; t < 64; ++t) {
      u32 mixed = (v[2] ^ (v[1] | ~v[3])) + w[7 * t % 16];
      if (t < 48) mixed = (v[1] ^ v[2] ^ v[3]) + w[(3 * t + 5) % 16];
      if (t < 32) mixed = ((v[3] & v[1]) | (~v[3] & v[2])) + w[(5 * t + 1) % 16];
      if (t < 16) mixed = ((v[1] & v[2]) | (~v[1] & v[3])) + w[t % 16];
      v = {v[3], v[1] + rotate_left(v[0] + mixed + sines[t], shifts[t / 16 * 4 + t % 4]), v[1], v[2]};
    }
    for (u32 i = 0; i < 4; ++i) hash[i] += v[i];
  });
  std::array<u8, 16> digest{};
  for (u32 i = 0; i < 16; ++i) digest[i] = static_cast<u8>(hash[i / 4] >> i % 4 * 8);
  return digest;
}

}  // namespace baleen
