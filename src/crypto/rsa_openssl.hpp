#pragma once

#include "crypto/rsa_numbers.hpp"

// The input has passed is_residue.
namespace baleen::crypto::openssl {

void rsa_public(const RsaPublicNumbers& key, Bytes in, u8* out);
bool rsa_private(const RsaPublicNumbers& key, const RsaSecretNumbers& secrets, Bytes in, u8* out);

}  // namespace baleen::crypto::openssl
