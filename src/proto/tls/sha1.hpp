#pragma once

#include <array>

#include "base/span.hpp"

namespace baleen::tls {

// FIPS 180-4. It names certificates, and is not relied on for security.
BALEEN_HD BALEEN_OUTLINE inline std::array<u8, 20> sha1(Bytes text) {
  const auto rotate = [](u32 word, u32 bits) { return word << bits | word >> (32 - bits); };
  const u64 padded_size = round_up<u64>(u64{text.size()} + 9, 64);
  const auto padded = [&](u64 at) -> u32 {
    if (at <= text.size()) return at < text.size() ? text[static_cast<u32>(at)] : 0x80;
    return at + 8 < padded_size ? 0 : static_cast<u8>(u64{text.size()} * 8 >> (padded_size - 1 - at) * 8);
  };

  std::array<u32, 5> hash{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  for (u64 block = 0; block < padded_size; block += 64) {
    std::array<u32, 16> w{};
    for (u32 i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8 | padded(block + i);
    std::array<u32, 5> v = hash;
    for (u32 t = 0; t < 80; ++t) {
      if (t >= 16) w[t % 16] = rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
      u32 mixed = (v[1] ^ v[2] ^ v[3]) + (t < 40 ? 0x6ed9eba1 : 0xca62c1d6);
      if (t < 20) mixed = ((v[1] & v[2]) | (~v[1] & v[3])) + 0x5a827999;
      if (t >= 40 && t < 60) mixed = ((v[1] & v[2]) | (v[1] & v[3]) | (v[2] & v[3])) + 0x8f1bbcdc;
      v = {rotate(v[0], 5) + mixed + v[4] + w[t % 16], v[0], rotate(v[1], 30), v[2], v[3]};
    }
    for (u32 i = 0; i < 5; ++i) hash[i] += v[i];
  }
  std::array<u8, 20> digest{};
  for (u32 i = 0; i < 20; ++i) digest[i] = static_cast<u8>(hash[i / 4] >> (24 - i % 4 * 8));
  return digest;
}

}  // namespace baleen::tls
