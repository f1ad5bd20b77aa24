#pragma once

#include "base/digests.hpp"

namespace baleen {

BALEEN_HD BALEEN_OUTLINE inline std::array<u8, 32> sha256(Bytes text) {  // FIPS 180-4
  // The fractions of the cube roots, and of the square roots, of the first primes.
  const std::array<u32, 64> roots{
      0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
      0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
      0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
      0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
      0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
      0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
      0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
      0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
  std::array<u32, 8> hash{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                          0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  const auto right = [](u32 word, u32 bits) { return rotate_left(word, 32 - bits); };
  for_each_block(text, true, [&](std::array<u32, 16>& w) {
    std::array<u32, 8> v = hash;
    BALEEN_UNROLL
    for (u32 t = 0; t < 64; ++t) {
      if (t >= 16) {
        const u32 early = w[(t - 15) % 16];
        const u32 late = w[(t - 2) % 16];
        w[t % 16] += (right(early, 7) ^ right(early, 18) ^ early >> 3) + w[(t - 7) % 16] +
                     (right(late, 17) ^ right(late, 19) ^ late >> 10);
      }
      const u32 first = v[7] + (right(v[4], 6) ^ right(v[4], 11) ^ right(v[4], 25)) + ((v[4] & v[5]) ^ (~v[4] & v[6])) +
                        roots[t] + w[t % 16];
      const u32 second =
          (right(v[0], 2) ^ right(v[0], 13) ^ right(v[0], 22)) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
      v = {first + second, v[0], v[1], v[2], v[3] + first, v[4], v[5], v[6]};
    }
    for (u32 i = 0; i < 8; ++i) hash[i] += v[i];
  });
  std::array<u8, 32> digest{};
  for (u32 i = 0; i < 32; ++i) digest[i] = static_cast<u8>(hash[i / 4] >> (24 - i % 4 * 8));
  return digest;
}

}  // namespace baleen
