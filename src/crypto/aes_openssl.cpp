#include "crypto/aes_openssl.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "crypto/openssl_calls.hpp"

namespace baleen::crypto::openssl {
namespace {

constexpr std::array mode_names{"ECB", "CBC", "CTR", "CFB", "OFB", "GCM"};  // AesMode's, and one more
constexpr u32 gcm_mode = mode_names.size() - 1;
constexpr u32 cipher_count = 3 * mode_names.size();

// Fetching takes locks. The ciphers are never freed, as a thread may outlive static objects.
const EVP_CIPHER* fetched_cipher(u32 index) {
  static const auto ciphers = [] {
    std::array<EVP_CIPHER*, cipher_count> all{};
    for (u32 i = 0; i < cipher_count; ++i) {
      const std::string name = "AES-" + std::to_string(128 + i % 3 * 64) + '-' + mode_names[i / 3];
      all[i] = EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr);
    }
    return all;
  }();
  require(ciphers[index] != nullptr, "provide this mode of AES");
  return ciphers[index];
}

const u8* raw(const Quad& quad) { return reinterpret_cast<const u8*>(&quad); }
u8* raw(Quad& quad) { return reinterpret_cast<u8*>(&quad); }

// A thread's context for one cipher and direction. It remembers its key, since setting one costs several blocks' time.
class CipherContext {
 public:
  ~CipherContext() { OPENSSL_cleanse(&key_, sizeof key_); }

  // ECB has no `iv`.
  static EVP_CIPHER_CTX* start(const KeyWords& key, u32 mode, bool encrypts, const u8* iv) {
    thread_local CipherContext contexts[cipher_count][2];
    const u32 cipher = 3 * mode + (key.size - 16) / 8;
    CipherContext& mine = contexts[cipher][encrypts];
    if (!mine.context_) mine.create(cipher, mode, encrypts);
    mine.set(key, iv);
    return mine.context_.get();
  }

 private:
  void create(u32 cipher, u32 mode, bool encrypts) {
    Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> made{EVP_CIPHER_CTX_new()};
    require(made && EVP_CipherInit_ex2(made.get(), fetched_cipher(cipher), nullptr, nullptr, encrypts, nullptr) == 1,
            "set up AES");
    // Only decryption holds a block back for padding, and turning that off slows every later start.
    if (!encrypts && is_block_mode(static_cast<AesMode>(mode))) EVP_CIPHER_CTX_set_padding(made.get(), 0);
    context_ = std::move(made);
  }

  void set(const KeyWords& key, const u8* iv) {
    static_assert(offsetof(KeyWords, first) == 0 && offsetof(KeyWords, second) == quad_size);
    const bool known = keyed_ && CRYPTO_memcmp(&key, &key_, 2 * quad_size) == 0;
    if (known && iv == nullptr) return;
    keyed_ = false;
    const u8* const bytes = known ? nullptr : reinterpret_cast<const u8*>(&key);
    require(EVP_CipherInit_ex2(context_.get(), nullptr, bytes, iv, -1, nullptr) == 1, "set an AES key");
    key_ = key;
    keyed_ = true;
  }

  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_;
  KeyWords key_;
  bool keyed_ = false;
};

// With a null `out`, GCM takes the bytes as additional data.
void feed(EVP_CIPHER_CTX* context, Bytes in, u8* out) {
  constexpr u32 most = 1024 * mib;  // OpenSSL's sizes are ints.
  for (Bytes rest = in; !rest.empty(); rest = rest.from(most)) {
    u8* const target = out == nullptr ? nullptr : out + (in.size() - rest.size());
    int written = 0;
    require(EVP_CipherUpdate(context, target, &written, rest.data(), static_cast<int>(rest.first(most).size())) == 1,
            "run AES");
  }
}

void run_mode(const KeyWords& key, AesMode mode, bool encrypts, Quad iv, Bytes in, u8* out) {
  feed(CipherContext::start(key, static_cast<u32>(mode), encrypts, mode == AesMode::ecb ? nullptr : raw(iv)), in, out);
}

EVP_CIPHER_CTX* feed_gcm(const KeyWords& key, bool seals, const Quad& nonce, Bytes aad, Bytes in, u8* out) {
  EVP_CIPHER_CTX* const context = CipherContext::start(key, gcm_mode, seals, raw(nonce));
  feed(context, aad, nullptr);
  feed(context, in, out);
  return context;
}

bool finish_gcm(EVP_CIPHER_CTX* context) {
  Quad unused{};
  int written = 0;
  return EVP_CipherFinal_ex(context, raw(unused), &written) == 1;
}

}  // namespace

Quad encrypt_block(KeyWords key, Quad block) {
  run_mode(key, AesMode::ecb, true, {}, {raw(block), quad_size}, raw(block));
  return block;
}

void encrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out) { run_mode(key, mode, true, iv, in, out); }

void decrypt(const KeyWords& key, AesMode mode, Quad iv, Bytes in, u8* out) { run_mode(key, mode, false, iv, in, out); }

Quad gcm_seal(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, u8* out) {
  EVP_CIPHER_CTX* const context = feed_gcm(key, true, nonce, aad, in, out);
  Quad tag{};
  require(finish_gcm(context) && EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, quad_size, &tag) == 1,
          "give a GCM tag");
  return tag;
}

bool gcm_open(const KeyWords& key, Quad nonce, Bytes aad, Bytes in, Quad tag, u8* out) {
  EVP_CIPHER_CTX* const context = feed_gcm(key, false, nonce, aad, in, out);
  require(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, quad_size, &tag) == 1, "take a GCM tag");
  if (finish_gcm(context)) return true;
  std::fill_n(out, in.size(), u8{0});
  return false;
}

}  // namespace baleen::crypto::openssl
