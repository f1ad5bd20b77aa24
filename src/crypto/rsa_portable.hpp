#pragma once

#include "crypto/montgomery.hpp"

// RFC 8017, sections 5.1.1 and 5.1.2. The input has passed is_residue.
namespace baleen::crypto::portable {

template <u32 Limbs>
BALEEN_HD Number<Limbs> read_number(Bytes big_endian) {
  Number<Limbs> number;
  BALEEN_KEEP_LOOP
  for (u32 i = 0; i < Limbs; ++i) number.limbs[i] = limb_of(big_endian, i);
  return number;
}

BALEEN_HD BALEEN_OUTLINE inline void write_number(const u32* limbs, u32 size, u8* big_endian) {
  BALEEN_KEEP_LOOP
  for (u32 i = 0; i < size; ++i) big_endian[size - 1 - i] = static_cast<u8>(limbs[i / 4] >> i % 4 * 8);
}

template <u32 Limbs>
BALEEN_HD BALEEN_OUTLINE Number<Limbs> raise_publicly(const RsaPublicNumbers& key, const Number<Limbs>& number) {
  const Montgomery<Limbs> n{key.n};
  return n.leave(n.public_power(n.enter(number.limbs), key.exponent));
}

// By the Chinese remainder theorem: two powers of half the length are a quarter of the work.
template <u32 Half>
BALEEN_HD Number<2 * Half> raise_secretly(const RsaSecretNumbers& key, const Number<2 * Half>& number) {
  const Montgomery<Half> p{key.p.modulus};
  const Montgomery<Half> q{key.q.modulus};
  const Number<Half> by_p = p.secret_power(p.enter_double(number.limbs), key.p.exponent);
  const Number<Half> by_q = q.leave(q.secret_power(q.enter_double(number.limbs), key.q.exponent));
  Number<Half> h = p.difference(by_p, p.enter(by_q.limbs));
  p.multiply(h.limbs, key.q_inverse, h);  // A plain factor takes the product out of Montgomery's form.

  Number<2 * Half> result;  // by_q + h * q
  BALEEN_KEEP_LOOP
  for (u32 i = 0; i < Half; ++i) result.limbs[i] = by_q.limbs[i];
  BALEEN_KEEP_LOOP
  for (u32 row = 0; row < Half; ++row) {
    u64 sum = 0;
    BALEEN_KEEP_LOOP
    for (u32 i = 0; i < Half; ++i) {
      sum = u64{h.limbs[row]} * key.q.modulus.limbs[i] + result.limbs[row + i] + (sum >> 32);
      result.limbs[row + i] = static_cast<u32>(sum);
    }
    result.limbs[row + Half] = static_cast<u32>(sum >> 32);
  }
  return result;
}

template <u32 Limbs>
BALEEN_HD BALEEN_OUTLINE bool run_private(const RsaPublicNumbers& key, const RsaSecretNumbers& secrets, Bytes in,
                                          u8* out) {
  const Number<Limbs> number = read_number<Limbs>(in);
  const Number<Limbs> result = raise_secretly<Limbs / 2>(secrets, number);
  const Number<Limbs> undone = raise_publicly(key, result);
  u32 difference = 0;
  BALEEN_KEEP_LOOP
  for (u32 i = 0; i < Limbs; ++i) difference |= undone.limbs[i] ^ number.limbs[i];
  if (difference == 0) write_number(result.limbs, key.size, out);
  return difference == 0;
}

BALEEN_HD BALEEN_OUTLINE inline void rsa_public(const RsaPublicNumbers& key, Bytes in, u8* out) {
  if (key.size == 4 * most_limbs) {
    write_number(raise_publicly(key, read_number<most_limbs>(in)).limbs, key.size, out);
  } else {
    write_number(raise_publicly(key, read_number<most_limbs / 2>(in)).limbs, key.size, out);
  }
}

BALEEN_HD inline bool rsa_private(const RsaPublicNumbers& key, const RsaSecretNumbers& secrets, Bytes in, u8* out) {
  return key.size == 4 * most_limbs ? run_private<most_limbs>(key, secrets, in, out)
                                    : run_private<most_limbs / 2>(key, secrets, in, out);
}

}  // namespace baleen::crypto::portable
