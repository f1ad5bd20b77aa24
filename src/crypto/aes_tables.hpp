#pragma once

#include "base/types.hpp"

// AES's tables, worked out by the compiler from their definitions in FIPS 197.
namespace baleen::crypto {

// Multiplies each of four bytes by x in AES's field.
BALEEN_HD constexpr u32 double_bytes(u32 word) { return (word & 0x7f7f7f7f) << 1 ^ (word >> 7 & 0x01010101) * 0x1b; }

// Moves each byte of a column down by some rows, and those at the bottom to the top.
BALEEN_HD constexpr u32 roll_column(u32 column, u32 rows) {
  return column << 8 * rows | column >> (32 - 8 * rows) % 32;
}

BALEEN_HD constexpr u32 mix_column(u32 column) {
  const u32 next = roll_column(column, 3);
  return double_bytes(column ^ next) ^ next ^ roll_column(column ^ next, 2);
}

// The inverse's polynomial is that of MixColumns times 4x^2 + 5.
BALEEN_HD constexpr u32 unmix_column(u32 column) {
  return mix_column(column ^ double_bytes(double_bytes(column ^ roll_column(column, 2))));
}

// An entry is what a round makes of a byte in the top row. The other rows roll it, so that encryption needs only eight
// lines of a GPU's cache.
struct alignas(128) AesTables {
  u32 forward[256];  // Its second byte is the S-box.
  u32 backward[256];
  u8 inverse_box[256];
};

BALEEN_HD constexpr AesTables make_aes_tables() {
  u32 powers[255] = {1};  // of x + 1, which generates the field
  for (u32 i = 1; i < 255; ++i) powers[i] = powers[i - 1] ^ double_bytes(powers[i - 1]);
  AesTables tables{};
  for (u32 i = 0; i < 256; ++i) {
    const u32 byte = i < 255 ? powers[i] : 0;
    const u32 inverse = i < 255 ? powers[(255 - i) % 255] : 0;
    const u32 spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
    const u32 boxed = (spread ^ spread >> 8 ^ 0x63) & 0xff;
    tables.forward[byte] = mix_column(boxed);
    tables.backward[boxed] = unmix_column(byte);
    tables.inverse_box[boxed] = static_cast<u8>(byte);
  }
  return tables;
}

// On the GPU they are in global memory. Constant memory would serve a warp's different indices one at a time.
BALEEN_HD inline const AesTables& aes_tables() {
  static constexpr AesTables tables = make_aes_tables();
  return tables;
}

}  // namespace baleen::crypto
