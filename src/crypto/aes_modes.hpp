#pragma once

#include "crypto/aes_rounds.hpp"

// SP 800-38A. Modes share their loops, so that the unrolled rounds are compiled once for each direction.
namespace baleen::crypto::portable {

BALEEN_HD inline Quad next_counter(Quad counter) {
  Wide number = wide_of(counter);
  if (++number.low == 0) ++number.high;
  return quad_of(number);
}

// All that runs the cipher forward: only ECB and CBC decrypt otherwise.
BALEEN_HD BALEEN_OUTLINE inline void run_forward(KeyWords key, AesMode mode, bool encrypts, Quad chain, Bytes in,
                                                 u8* out) {
  const Encryptor cipher{key};
  transform_quads(in, out, [&](Quad block, u32 /*size*/) {
    const Quad ciphered = cipher(mode == AesMode::ecb ? block : mode == AesMode::cbc ? block ^ chain : chain);
    const Quad result = is_block_mode(mode) ? ciphered : ciphered ^ block;
    if (mode == AesMode::ctr) {
      chain = next_counter(chain);
    } else if (mode == AesMode::cfb) {
      chain = encrypts ? result : block;
    } else {
      chain = ciphered;
    }
    return result;
  });
}

BALEEN_HD BALEEN_OUTLINE inline void run_backward(KeyWords key, AesMode mode, Quad chain, Bytes in, u8* out) {
  const Decryptor cipher{key};
  transform_quads(in, out, [&](Quad block, u32 /*size*/) {
    const Quad result = cipher(block) ^ (mode == AesMode::cbc ? chain : Quad{});
    chain = block;
    return result;
  });
}

BALEEN_HD inline void encrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out) {
  run_forward(key, mode, true, iv, in, out);
}

BALEEN_HD inline void decrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out) {
  if (is_block_mode(mode)) {
    run_backward(key, mode, iv, in, out);
  } else {
    run_forward(key, mode, false, iv, in, out);
  }
}

}  // namespace baleen::crypto::portable
