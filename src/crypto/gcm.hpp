#pragma once

#include "crypto/aes_rounds.hpp"
#include "crypto/ghash.hpp"

// SP 800-38D with 96-bit nonces, which are the first three words of a Quad.
namespace baleen::crypto::portable {

BALEEN_HD inline Quad gcm_counter(Quad nonce, u32 count) {
  return {{nonce.word[0], nonce.word[1], nonce.word[2], swap_bytes(count)}};
}

// Ciphers and hashes in one pass over the text, and gives the tag.
BALEEN_HD BALEEN_OUTLINE inline Quad run_gcm(KeyWords key, bool seals, Quad nonce, Bytes aad, Bytes in, u8* out) {
  Ghash hash{encrypt_block(key, {})};
  for (Bytes rest = aad; !rest.empty(); rest = rest.from(quad_size)) hash.add(wide_of(load_quad(rest)));
  const Encryptor cipher{key};
  u32 count = 1;
  transform_quads(in, out, [&](Quad block, u32 size) {
    const Quad result = block ^ cipher(gcm_counter(nonce, ++count));
    hash.add(wide_of(seals ? cut_quad(result, size) : block));
    return result;
  });
  hash.add({u64{aad.size()} * 8, u64{in.size()} * 8});
  return hash.sum() ^ encrypt_block(key, gcm_counter(nonce, 1));
}

BALEEN_HD inline Quad gcm_seal(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, u8* out) {
  return run_gcm(key, true, nonce, aad, in, out);
}

BALEEN_HD inline bool gcm_open(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, Quad tag, u8* out) {
  if (same(run_gcm(key, false, nonce, aad, in, out), tag)) return true;
  transform_quads(in, out, [](Quad /*block*/, u32 /*size*/) { return Quad{}; });
  return false;
}

}  // namespace baleen::crypto::portable
