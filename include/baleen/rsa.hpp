#pragma once

#include <string_view>

#include "crypto/rsa_openssl.hpp"
#include "crypto/rsa_portable.hpp"

// The bare operations of RSA-1024 and RSA-2048 (RFC 8017, section 5) for hooks, one number to a thread. They pad
// nothing, and are only safe under a scheme such as OAEP or PSS, which is the caller's to apply.
//
// The public operation is NOT constant-time. On the GPU the private one is written with no branch or address that
// depends on a secret, though no compiler promises to keep it so, and it is NOT blinded. On the CPU the work is
// OpenSSL's, with blinding. There each thread keeps its latest keys until it ends, and Error is thrown if OpenSSL has
// no RSA or no memory.
namespace baleen {

struct RsaPublicKey {
  crypto::RsaPublicNumbers numbers;

  // Takes a public key or an unencrypted private one, with an exponent below 2^32. Error names what is wrong with it.
  static RsaPublicKey from_pem(std::string_view pem);

  // Of the modulus, in bytes: 128 or 256. A key that was not read from PEM has 0, and refuses all input.
  BALEEN_HD u32 size() const { return numbers.size; }
};

struct RsaPrivateKey {
  RsaPublicKey public_key;
  crypto::RsaSecretNumbers secrets;

  // Takes an unencrypted key of two primes, each half as long as the modulus. Error names what is wrong with it.
  static RsaPrivateKey from_pem(std::string_view pem);

  BALEEN_HD u32 size() const { return public_key.size(); }
};
static_assert(std::is_trivially_copyable_v<RsaPrivateKey>);

// `in` and `out` are big-endian numbers of key.size() bytes, and may overlap. These give false, and write nothing, if
// `in` has another size or is not below the modulus.
[[nodiscard]] BALEEN_HD inline bool rsa_public(const RsaPublicKey& key, Bytes in, u8* out) {
  if (!crypto::is_residue(key.numbers, in)) return false;
  crypto::native::rsa_public(key.numbers, in, out);
  return true;
}

// The GPU also withholds a result that the public key does not confirm, since a faulty one would give away the primes.
[[nodiscard]] BALEEN_HD inline bool rsa_private(const RsaPrivateKey& key, Bytes in, u8* out) {
  const crypto::RsaPublicNumbers& numbers = key.public_key.numbers;
  return crypto::is_residue(numbers, in) && crypto::native::rsa_private(numbers, key.secrets, in, out);
}

}  // namespace baleen
