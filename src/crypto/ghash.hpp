#pragma once

#include "crypto/quad.hpp"

// GHASH (SP 800-38D) from integer multiplications. It needs no table, so a key for each packet costs nothing, and its
// time does not depend on the values.
namespace baleen::crypto::portable {

// Factors that keep only every fourth bit have at most eight terms in a column of their product. The carries of that
// sum stay within the three bits above it, and its lowest bit is the sum without them.
BALEEN_HD inline u64 carryless_32(u32 a, u32 b) {
  constexpr u32 every_fourth = 0x11111111;
  u64 product = 0;
  BALEEN_UNROLL
  for (u32 place = 0; place < 4; ++place) {
    u64 sum = 0;
    BALEEN_UNROLL
    for (u32 i = 0; i < 4; ++i) sum ^= u64{a & every_fourth << i} * (b & every_fourth << (place - i) % 4);
    product |= sum & u64{0x1111111111111111} << place;
  }
  return product;
}

// Karatsuba's three products in place of four, here and in ghash_product.
BALEEN_HD inline Wide carryless_64(u64 a, u64 b) {
  const u64 low = carryless_32(static_cast<u32>(a), static_cast<u32>(b));
  const u64 high = carryless_32(static_cast<u32>(a >> 32), static_cast<u32>(b >> 32));
  const u64 middle = carryless_32(static_cast<u32>(a ^ a >> 32), static_cast<u32>(b ^ b >> 32)) ^ low ^ high;
  return {high ^ middle >> 32, low ^ middle << 32};
}

// The highest bit is the coefficient of x^0, so a shift to the right multiplies by x.
BALEEN_HD BALEEN_OUTLINE inline Wide ghash_product(Wide a, Wide b) {
  const Wide low = carryless_64(a.low, b.low);
  const Wide high = carryless_64(a.high, b.high);
  const Wide cross = carryless_64(a.low ^ a.high, b.low ^ b.high);
  const u64 second = high.low ^ cross.high ^ low.high ^ high.high;
  const u64 third = low.high ^ cross.low ^ low.low ^ high.low;
  // The product has 255 bits, and one shift puts x^0 on top again.
  u64 parts[4] = {high.high << 1 | second >> 63, second << 1 | third >> 63, third << 1 | low.low >> 63, low.low << 1};
  BALEEN_UNROLL
  for (u32 i = 3; i >= 2; --i) {  // x^128 = 1 + x + x^2 + x^7
    parts[i - 2] ^= parts[i] ^ parts[i] >> 1 ^ parts[i] >> 2 ^ parts[i] >> 7;
    parts[i - 1] ^= parts[i] << 63 ^ parts[i] << 62 ^ parts[i] << 57;
  }
  return {parts[0], parts[1]};
}

class Ghash {
 public:
  BALEEN_HD explicit Ghash(Quad key) : key_{wide_of(key)} {}

  BALEEN_HD void add(Wide block) { sum_ = ghash_product({sum_.high ^ block.high, sum_.low ^ block.low}, key_); }
  BALEEN_HD Quad sum() const { return quad_of(sum_); }

 private:
  Wide key_;
  Wide sum_{};
};

}  // namespace baleen::crypto::portable
