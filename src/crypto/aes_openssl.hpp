#pragma once

#include "crypto/aes_types.hpp"

namespace baleen::crypto::openssl {

Quad encrypt_block(KeyWords key, Quad block);

// The mode takes the size of `in`.
void encrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out);
void decrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out);

Quad gcm_seal(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, u8* out);
bool gcm_open(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, Quad tag, u8* out);

}  // namespace baleen::crypto::openssl
