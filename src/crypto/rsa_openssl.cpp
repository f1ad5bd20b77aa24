#include "crypto/rsa_openssl.hpp"

#include <openssl/core_names.h>
#include <openssl/rsa.h>

#include <cstring>
#include <vector>

#include "crypto/openssl_calls.hpp"

namespace baleen::crypto::openssl {
namespace {

using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// A context for the private operation, or without secrets for the public one.
KeyContext make_rsa_context(const RsaPublicNumbers& key, const RsaSecretNumbers* secrets) {
  std::vector<OSSL_PARAM> parameters;
  const auto add = [&](const char* name, const u32* limbs, u32 size) {  // OpenSSL only reads them, in native order.
    parameters.push_back(OSSL_PARAM_construct_BN(name, reinterpret_cast<u8*>(const_cast<u32*>(limbs)), size));
  };
  add(OSSL_PKEY_PARAM_RSA_N, key.n.limbs, key.size);
  add(OSSL_PKEY_PARAM_RSA_E, &key.exponent, sizeof key.exponent);
  if (secrets != nullptr) {
    add(OSSL_PKEY_PARAM_RSA_D, secrets->exponent, key.size);
    add(OSSL_PKEY_PARAM_RSA_FACTOR1, secrets->p.modulus.limbs, key.size / 2);
    add(OSSL_PKEY_PARAM_RSA_FACTOR2, secrets->q.modulus.limbs, key.size / 2);
    add(OSSL_PKEY_PARAM_RSA_EXPONENT1, secrets->p.exponent, key.size / 2);
    add(OSSL_PKEY_PARAM_RSA_EXPONENT2, secrets->q.exponent, key.size / 2);
    add(OSSL_PKEY_PARAM_RSA_COEFFICIENT1, secrets->q_inverse, key.size / 2);
  }
  parameters.push_back(OSSL_PARAM_construct_end());

  const KeyContext maker{EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr)};
  const int parts = secrets != nullptr ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY;
  EVP_PKEY* made = nullptr;
  require(maker && EVP_PKEY_fromdata_init(maker.get()) == 1 &&
              EVP_PKEY_fromdata(maker.get(), &made, parts, parameters.data()) == 1,
          "take an RSA key");
  const Owned<EVP_PKEY, EVP_PKEY_free> owned{made};
  KeyContext context{EVP_PKEY_CTX_new_from_pkey(nullptr, made, nullptr)};
  const auto begin = secrets != nullptr ? EVP_PKEY_decrypt_init : EVP_PKEY_encrypt_init;
  require(context && begin(context.get()) == 1 && EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_NO_PADDING) == 1,
          "set up RSA");
  return context;
}

// A thread's latest keys, since a new context costs more than an operation. The public numbers determine what the
// secret ones compute, so they alone are compared.
class RsaContexts {
 public:
  EVP_PKEY_CTX* find(const RsaPublicNumbers& key, const RsaSecretNumbers* secrets) {
    for (const Entry& entry : entries_) {
      if (entry.context && std::memcmp(&entry.key, &key, sizeof key) == 0) return entry.context.get();
    }
    Entry& oldest = entries_[made_++ % kept];
    oldest = {make_rsa_context(key, secrets), key};
    return oldest.context.get();
  }

 private:
  static constexpr u32 kept = 8;

  struct Entry {
    KeyContext context;
    RsaPublicNumbers key;
  };

  std::vector<Entry> entries_{kept};
  u32 made_ = 0;
};

}  // namespace

void rsa_public(const RsaPublicNumbers& key, Bytes in, u8* out) {
  thread_local RsaContexts contexts;
  size_t size = key.size;
  require(EVP_PKEY_encrypt(contexts.find(key, nullptr), out, &size, in.data(), in.size()) == 1, "run RSA");
}

bool rsa_private(const RsaPublicNumbers& key, const RsaSecretNumbers& secrets, Bytes in, u8* out) {
  thread_local RsaContexts contexts;
  size_t size = key.size;
  require(EVP_PKEY_decrypt(contexts.find(key, &secrets), out, &size, in.data(), in.size()) == 1, "run RSA");
  return true;
}

}  // namespace baleen::crypto::openssl
