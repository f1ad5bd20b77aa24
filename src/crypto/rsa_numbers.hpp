#pragma once

#include "base/span.hpp"
#include "crypto/native.hpp"

// An RSA key as plain data. Numbers are 32-bit limbs, the least significant first, and RSA-1024 uses half of each.
namespace baleen::crypto {

constexpr u32 most_limbs = 64;

// An odd number whose top bit is set, with what Montgomery's multiplication needs. R is 2 to the power of its bits.
template <u32 Room>
struct Modulus {
  u32 limbs[Room]{};
  u32 r_squared[Room]{};
  u32 negated_inverse = 0;  // modulo 2^32
};

struct RsaPublicNumbers {
  u32 size = 0;  // in bytes
  u32 exponent = 0;
  Modulus<most_limbs> n;
};

struct RsaPrime {
  Modulus<most_limbs / 2> modulus;
  u32 exponent[most_limbs / 2]{};
};

struct RsaSecretNumbers {
  RsaPrime p, q;
  u32 q_inverse[most_limbs / 2]{};  // modulo p
  u32 exponent[most_limbs]{};       // Only OpenSSL wants it.
};

BALEEN_HD inline u32 limb_of(Bytes big_endian, u32 index) {
  const u32 at = big_endian.size() - 4 * index - 4;
  return u32{big_endian[at]} << 24 | u32{big_endian[at + 1]} << 16 | u32{big_endian[at + 2]} << 8 | big_endian[at + 3];
}

// Whether the bytes are a number of the key's size that is below its modulus.
BALEEN_HD inline bool is_residue(const RsaPublicNumbers& key, Bytes number) {
  if (number.size() != key.size) return false;
  u64 borrow = 0;
  for (u32 i = 0; i < key.size / 4; ++i) borrow = (u64{limb_of(number, i)} - key.n.limbs[i] - borrow) >> 63;
  return borrow != 0;
}

}  // namespace baleen::crypto
