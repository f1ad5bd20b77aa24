#pragma once

#include <array>

#include "base/error.hpp"
#include "crypto/aes_modes.hpp"
#include "crypto/aes_openssl.hpp"
#include "crypto/cmac.hpp"
#include "crypto/gcm.hpp"

// AES-128, -192 and -256 for hooks, one message to a thread. Buffers may have any alignment. `out` has room for as many
// bytes as `in`, and either is `in` itself or does not overlap it.
//
// On the GPU, AES is NOT constant-time: every operation here looks up tables at places that depend on the key and the
// data. Only GHASH and the comparison of tags are free of that. On the CPU the work is OpenSSL's, which is
// constant-time where the processor has AES instructions. There each thread keeps its latest keys until it ends, and
// Error is thrown if OpenSSL has no AES or no memory.
namespace baleen {

struct AesBlock {
  std::array<u8, 16> bytes{};

  BALEEN_HD Bytes view() const { return {bytes.data(), 16}; }
  BALEEN_HD bool operator==(const AesBlock& other) const {  // in constant time
    return crypto::same(crypto::quad_of(*this), crypto::quad_of(other));
  }
};

// It must never be used twice with one key.
using GcmNonce = std::array<u8, 12>;

// Making one is only a copy. The GPU expands it within each call, straight into registers; the CPU expands it when it
// differs from the key that the thread last used in that mode.
class AesKey {
 public:
  BALEEN_HD static constexpr bool fits(u32 size) { return size == 16 || size == 24 || size == 32; }

  // The AES-128 key of all zeros, to be assigned to.
  AesKey() = default;

  // No key is safe to go on with if the size does not fit: the CPU throws Error, and the GPU traps, which ends the run.
  BALEEN_HD explicit AesKey(Bytes bytes)
      : words_{crypto::load_quad(bytes), crypto::load_quad(bytes.from(16)), bytes.size()} {
    if (fits(bytes.size())) return;
#ifdef __CUDA_ARCH__
    __trap();
#else
    throw Error{"an AES key has 16, 24 or 32 bytes"};
#endif
  }

  // AES-128 and AES-256 keys from derived blocks.
  BALEEN_HD explicit AesKey(const AesBlock& block) : words_{crypto::quad_of(block), {}, 16} {}
  BALEEN_HD AesKey(const AesBlock& first, const AesBlock& second)
      : words_{crypto::quad_of(first), crypto::quad_of(second), 32} {}

  BALEEN_HD u32 size() const { return words_.size; }
  BALEEN_HD const crypto::KeyWords& words() const { return words_; }

  BALEEN_HD AesBlock encrypt_block(const AesBlock& block) const {
    return crypto::quad_as<AesBlock>(crypto::native::encrypt_block(words_, crypto::quad_of(block)));
  }

 private:
  crypto::KeyWords words_;
};
static_assert(std::is_trivially_copyable_v<AesKey>);

// SP 800-38A. The mode is AesMode::ecb, which ignores `iv`, cbc, ctr, which counts with all 128 bits of it, cfb, with
// 128-bit segments, or ofb. Nothing is padded: ECB and CBC give false, and write nothing, unless `in` is whole blocks.
[[nodiscard]] BALEEN_HD inline bool aes_encrypt(const AesKey& key, AesMode mode, const AesBlock& iv, Bytes in,
                                                u8* out) {
  if (!crypto::mode_takes(mode, in.size())) return false;
  crypto::native::encrypt(key.words(), mode, crypto::quad_of(iv), in, out);
  return true;
}

[[nodiscard]] BALEEN_HD inline bool aes_decrypt(const AesKey& key, AesMode mode, const AesBlock& iv, Bytes in,
                                                u8* out) {
  if (!crypto::mode_takes(mode, in.size())) return false;
  crypto::native::decrypt(key.words(), mode, crypto::quad_of(iv), in, out);
  return true;
}

// SP 800-38D. Gives the tag, which covers `aad` and the ciphertext.
BALEEN_HD inline AesBlock gcm_seal(const AesKey& key, const GcmNonce& nonce, Bytes aad, Bytes in, u8* out) {
  return crypto::quad_as<AesBlock>(crypto::native::gcm_seal(key.words(), crypto::quad_of(nonce), aad, in, out));
}

// If the tag is wrong, gives false and leaves zeros in `out`. In place, the ciphertext is then lost.
[[nodiscard]] BALEEN_HD inline bool gcm_open(const AesKey& key, const GcmNonce& nonce, Bytes aad, Bytes in,
                                             const AesBlock& tag, u8* out) {
  return crypto::native::gcm_open(key.words(), crypto::quad_of(nonce), aad, in, crypto::quad_of(tag), out);
}

// RFC 4493, for deriving keys. It costs an encrypt_block for each block of the message, and one more.
BALEEN_HD inline AesBlock aes_cmac(const AesKey& key, Bytes message) {
  const auto encrypt = [&](crypto::Quad block) { return crypto::native::encrypt_block(key.words(), block); };
  return crypto::quad_as<AesBlock>(crypto::cmac(encrypt, message));
}

}  // namespace baleen
