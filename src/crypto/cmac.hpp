#pragma once

#include "crypto/quad.hpp"

namespace baleen::crypto {

BALEEN_HD inline Quad next_subkey(Quad subkey) {
  const Wide number = wide_of(subkey);
  return quad_of(Wide{number.high << 1 | number.low >> 63, number.low << 1 ^ (-(number.high >> 63) & 0x87)});
}

// RFC 4493, over either form's block cipher: for short messages that is cheaper than setting up OpenSSL's own CMAC.
template <class Encrypt>
BALEEN_HD Quad cmac(const Encrypt& encrypt, Bytes message) {
  Quad sum{};
  Bytes rest = message;
  for (; rest.size() > quad_size; rest = rest.from(quad_size)) sum = encrypt(sum ^ load_quad(rest));
  sum = sum ^ load_quad(rest);
  const Quad subkey = next_subkey(encrypt(Quad{}));
  if (rest.size() == quad_size) return encrypt(sum ^ subkey);
  const u64 end_mark = u64{0x80} << (56 - rest.size() % 8 * 8);
  return encrypt(sum ^ next_subkey(subkey) ^ quad_of(rest.size() < 8 ? Wide{end_mark, 0} : Wide{0, end_mark}));
}

}  // namespace baleen::crypto
