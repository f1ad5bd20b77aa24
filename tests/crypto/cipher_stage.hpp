#pragma once

#include "baleen/aes.hpp"
#include "baleen/rsa.hpp"

namespace baleen::test {

enum class CipherCall : u8 { encrypt, decrypt, seal, open, derive, rsa_public, rsa_private };

// A call on a part of the stage's text, in place.
struct CipherJob {
  CipherCall call;
  u32 offset = 0;
  u32 size = 0;
  u32 key_size = 16;
  AesMode mode = AesMode::ecb;
  AesBlock tag;
  bool accepted = true;
};

struct RunCiphers {
  static constexpr const char* name = "ciphers";
  Bytes secret;  // The AES keys are the start of it, and it is GCM's additional data too.
  AesBlock iv;
  GcmNonce nonce;
  const RsaPrivateKey* rsa_key;
  Span<CipherJob> jobs;
  Span<u8> text;

  BALEEN_HD void operator()(u32 item) const {
    CipherJob& job = jobs[item];
    const AesKey key{secret.first(job.key_size)};
    const Span<u8> part = text.slice(job.offset, job.size);
    switch (job.call) {
      case CipherCall::encrypt:
        job.accepted = aes_encrypt(key, job.mode, iv, part, part.data());
        break;
      case CipherCall::decrypt:
        job.accepted = aes_decrypt(key, job.mode, iv, part, part.data());
        break;
      case CipherCall::seal:
        job.tag = gcm_seal(key, nonce, secret, part, part.data());
        break;
      case CipherCall::open:
        job.accepted = gcm_open(key, nonce, secret, part, job.tag, part.data());
        break;
      case CipherCall::derive:
        job.tag = AesKey{aes_cmac(key, part), key.encrypt_block(iv)}.encrypt_block(iv);
        break;
      case CipherCall::rsa_public:
        job.accepted = rsa_public(rsa_key->public_key, part, part.data());
        break;
      case CipherCall::rsa_private:
        job.accepted = rsa_private(*rsa_key, part, part.data());
        break;
    }
  }
};

}  // namespace baleen::test
