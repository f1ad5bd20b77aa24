#include "baleen/aes.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "crypto/placed_bytes.hpp"
#include "support/random.hpp"
#include "support/wire.hpp"

namespace baleen::test {
namespace {

using crypto::Quad;

struct AesForm {
  const char* name;
  decltype(&crypto::openssl::encrypt_block) encrypt_block;
  decltype(&crypto::openssl::encrypt) encrypt, decrypt;
  decltype(&crypto::openssl::gcm_seal) seal;
  decltype(&crypto::openssl::gcm_open) open;
};

constexpr AesForm openssl_aes{"OpenSSL",
                              crypto::openssl::encrypt_block,
                              crypto::openssl::encrypt,
                              crypto::openssl::decrypt,
                              crypto::openssl::gcm_seal,
                              crypto::openssl::gcm_open};
constexpr AesForm portable_aes{"portable",
                               crypto::portable::encrypt_block,
                               crypto::portable::encrypt,
                               crypto::portable::decrypt,
                               crypto::portable::gcm_seal,
                               crypto::portable::gcm_open};
constexpr AesForm aes_forms[] = {openssl_aes, portable_aes};

crypto::KeyWords key_from(const std::string& bytes) { return AesKey{bytes_of(bytes)}.words(); }
Quad quad_from(const std::string& bytes) { return crypto::load_quad(bytes_of(bytes)); }
std::string text_from(Quad quad) { return {reinterpret_cast<const char*>(&quad), sizeof quad}; }

// Of SP 800-38A, appendix F, and of RFC 4493.
const char* const nist_key = "2b7e151628aed2a6abf7158809cf4f3c";
const char* const nist_text =
    "6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51"
    "30c81c46a35ce411e5fbc1191a0a52ef f69f2445df4f9b17ad2b417be66c3710";

TEST(Aes, BlocksAreThoseOfFips197) {
  const std::string key = hex("000102030405060708090a0b0c0d0e0f 101112131415161718191a1b1c1d1e1f");
  const Quad plain = quad_from(hex("00112233445566778899aabbccddeeff"));
  const struct {
    u32 key_size;
    const char* cipher;
  } cases[] = {
      {16, "69c4e0d86a7b0430d8cdb78070b4c55a"},
      {24, "dda97ca4864cdfe06eaf70a0ec0d7191"},
      {32, "8ea2b7ca516745bfeafc49904b496089"},
  };
  for (const AesForm& form : aes_forms)
    for (const auto& c : cases)
      EXPECT_EQ(text_from(form.encrypt_block(key_from(key.substr(0, c.key_size)), plain)), hex(c.cipher)) << form.name;
}

TEST(Aes, ModesAreThoseOfSp80038a) {
  const char* const iv = "000102030405060708090a0b0c0d0e0f";
  const char* const counter = "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";
  const char* const key_192 = "8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b";
  const char* const key_256 = "603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4";
  const struct {
    AesMode mode;
    const char *key, *iv, *cipher;
  } cases[] = {
      {AesMode::ecb, nist_key, iv, "3ad77bb40d7a3660a89ecaf32466ef97 f5d3d58503b9699de785895a96fdbaaf"},
      {AesMode::cbc, nist_key, iv, "7649abac8119b246cee98e9b12e9197d 5086cb9b507219ee95db113a917678b2"},
      {AesMode::cfb, nist_key, iv, "3b3fd92eb72dad20333449f8e83cfb4a c8a64537a0b3a93fcde3cdad9f1ce58b"},
      {AesMode::ofb, nist_key, iv, "3b3fd92eb72dad20333449f8e83cfb4a 7789508d16918f03f53c52dac54ed825"},
      {AesMode::ctr, nist_key, counter, "874d6191b620e3261bef6864990db6ce 9806f66b7970fdff8617187bb9fffdff"},
      {AesMode::cbc, key_192, iv, "4f021db243bc633d7178183a9fa071e8 b4d9ada9ad7dedf4e5e738763f69145a"},
      {AesMode::ctr, key_256, counter, "601ec313775789a5b7a7f504bbf3d228 f443e3ca4d62b59aca84e990cacaf5c5"},
  };
  const std::string plain = hex(nist_text).substr(0, 32);
  for (const AesForm& form : aes_forms) {
    for (const auto& c : cases) {
      PlacedBytes text{plain, 0};
      form.encrypt(key_from(hex(c.key)), c.mode, quad_from(hex(c.iv)), text.view(), text.data());
      EXPECT_EQ(text.text(), hex(c.cipher)) << form.name << ' ' << c.cipher;
      form.decrypt(key_from(hex(c.key)), c.mode, quad_from(hex(c.iv)), text.view(), text.data());
      EXPECT_EQ(text.text(), plain) << form.name << ' ' << c.cipher;
    }
  }
}

TEST(Aes, GcmTagsAreThoseOfItsSpecification) {
  const std::string key = repeated(hex("feffe9928665731c6d6a8f9467308308"), 2);
  const std::string nonce = hex("cafebabefacedbaddecaf888");
  const std::string aad = hex("feedfacedeadbeeffeedfacedeadbeefabaddad2");
  const std::string plain =
      hex("d9313225f88406e5a55909c5aff5269a 86a7a9531534f7da2e4c303d8a318a72"
          "1c3c0c95956809532fcf0e2449a6b525 b16aedf5aa0de657ba637b39");
  const std::string zeros(16, '\0');
  const struct {
    std::string key, nonce, aad, plain, tag;
  } cases[] = {
      // 1, 2, 4, 10 and 16
      {zeros, zeros, "", "", "58e2fccefa7e3061367f1d57a4e7455a"},
      {zeros, zeros, "", zeros, "ab6e47d42cec13bdf53a67b21257bddf"},
      {key.substr(0, 16), nonce, aad, plain, "5bc94fbc3221a5db94fae95ae7121a47"},
      {key.substr(0, 24), nonce, aad, plain, "2519498e80f1478f37ba55bd6d27618c"},
      {key, nonce, aad, plain, "76fc6ece0f4e1768cddf8853bb2d551b"},
  };
  for (const AesForm& form : aes_forms) {
    for (const auto& c : cases) {
      PlacedBytes text{c.plain, 0};
      const Quad tag = form.seal(key_from(c.key), quad_from(c.nonce), bytes_of(c.aad), text.view(), text.data());
      EXPECT_EQ(text_from(tag), hex(c.tag)) << form.name << ' ' << c.tag;
      EXPECT_TRUE(form.open(key_from(c.key), quad_from(c.nonce), bytes_of(c.aad), text.view(), tag, text.data()));
      EXPECT_EQ(text.text(), c.plain) << form.name << ' ' << c.tag;
    }
  }
}

TEST(Aes, CmacsAreThoseOfRfc4493) {
  const struct {
    u32 size;
    const char* mac;
  } cases[] = {
      {0, "bb1d6929e95937287fa37d129b756746"},
      {16, "070a16b46b4d4144f79bdd9dd04a287c"},
      {40, "dfa66747de9ae63030ca32611497c827"},
      {64, "51f0bebf7e3b9d92fc49741779363cfe"},
  };
  const AesKey key{bytes_of(hex(nist_key))};
  const std::string text = hex(nist_text);
  for (const auto& c : cases)
    EXPECT_EQ(text_of(aes_cmac(key, bytes_of(text).first(c.size)).view()), hex(c.mac)) << c.size;
}

TEST(Aes, CmacMarksTheEndOfAShortBlock) {
  const AesKey key{bytes_of(hex(nist_key))};
  const Quad both_subkeys =  // RFC 4493, section 4
      quad_from(hex("fbeed618357133667c85e08f7236a8de")) ^ quad_from(hex("f7ddac306ae266ccf90bc11ee46d513b"));
  for (u32 size = 0; size < 16; ++size) {
    const std::string message = hex(nist_text).substr(0, size);
    const std::string whole = text_from(quad_from(message + '\x80') ^ both_subkeys);
    EXPECT_TRUE(aes_cmac(key, bytes_of(message)) == aes_cmac(key, bytes_of(whole))) << size;
  }
}

TEST(Aes, FormsAgreeInEveryMode) {
  Random random{1};
  for (u32 trial = 0; trial < 600; ++trial) {
    const auto mode = static_cast<AesMode>(trial % 5);
    const crypto::KeyWords key = key_from(random.bytes(16 + trial % 3 * 8));
    const u32 ones = random.pick({0, 4, 8, 16});  // so that the counter carries
    const Quad iv = quad_from(random.bytes(16 - ones) + std::string(ones, '\xff'));
    const std::string plain = random.bytes(crypto::is_block_mode(mode) ? 16 * random.below(6) : random.below(80));
    PlacedBytes wanted{plain, 0};
    openssl_aes.encrypt(key, mode, iv, bytes_of(plain), wanted.data());
    for (const AesForm& form : aes_forms) {  // OpenSSL's again, now in a context that was left within a block
      const PlacedBytes in{plain, random.below(4)};
      PlacedBytes out{std::string(plain.size(), '?'), random.below(4)};
      form.encrypt(key, mode, iv, in.view(), out.data());
      ASSERT_EQ(out.text(), wanted.text()) << form.name << ' ' << trial;
      form.decrypt(key, mode, iv, out.view(), out.data());
      ASSERT_EQ(out.text(), plain) << form.name << ' ' << trial;
    }
  }
}

TEST(Aes, FormsAgreeInGcm) {
  Random random{2};
  for (u32 trial = 0; trial < 300; ++trial) {
    const crypto::KeyWords key = key_from(random.bytes(16 + trial % 3 * 8));
    const Quad nonce = quad_from(random.bytes(12));
    const PlacedBytes aad{random.bytes(random.below(40)), random.below(4)};
    const std::string plain = random.bytes(trial < 3 ? 4200 : trial % 70);  // The long ones carry in the counter.
    PlacedBytes wanted{plain, 0};
    const Quad tag = openssl_aes.seal(key, nonce, aad.view(), wanted.view(), wanted.data());
    for (const AesForm& form : aes_forms) {
      const PlacedBytes in{plain, random.below(4)};
      PlacedBytes out{std::string(plain.size(), '?'), random.below(4)};
      ASSERT_EQ(text_from(form.seal(key, nonce, aad.view(), in.view(), out.data())), text_from(tag))
          << form.name << ' ' << trial;
      ASSERT_EQ(out.text(), wanted.text()) << form.name << ' ' << trial;
      ASSERT_TRUE(form.open(key, nonce, aad.view(), out.view(), tag, out.data())) << form.name << ' ' << trial;
      ASSERT_EQ(out.text(), plain) << form.name << ' ' << trial;
    }
  }
}

TEST(Aes, CarrylessProductsHoldTheirLargestSums) {
  EXPECT_EQ(crypto::portable::carryless_32(max_u32, max_u32), 0x5555555555555555U);
}

TEST(Aes, GcmRefusesAnyChangedByteAndLeavesZeros) {
  Random random{3};
  const crypto::KeyWords key = key_from(random.bytes(16));
  const std::string nonce = random.bytes(12);
  const std::string aad = random.bytes(5);
  PlacedBytes text{random.bytes(21), 0};
  const Quad tag = openssl_aes.seal(key, quad_from(nonce), bytes_of(aad), text.view(), text.data());
  const std::string sealed = nonce + aad + text.text() + text_from(tag);
  for (const AesForm& form : aes_forms) {
    for (u32 at = 0; at <= sealed.size(); ++at) {  // The last turn changes nothing.
      std::string changed = sealed;
      if (at < sealed.size()) changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
      const Bytes parts = bytes_of(changed);
      PlacedBytes out{std::string(21, '?'), at % 4};
      const bool opened = form.open(key, quad_from(changed.substr(0, 12)), parts.slice(12, 5), parts.slice(17, 21),
                                    quad_from(changed.substr(38)), out.data());
      EXPECT_EQ(opened, changed == sealed) << form.name << ' ' << at;
      EXPECT_EQ(out.text() == std::string(21, '\0'), !opened) << form.name << ' ' << at;
    }
  }
}

TEST(Aes, KeysHaveOneOfThreeSizes) {
  const std::string bytes(33, 'k');
  for (const u32 size : {0, 15, 20, 33}) EXPECT_THROW(AesKey{bytes_of(bytes).first(size)}, Error) << size;
}

TEST(Aes, KeysFromBlocksAreThoseFromTheirBytes) {
  const std::string bytes = Random{4}.bytes(32);
  const auto first = crypto::quad_as<AesBlock>(quad_from(bytes));
  const auto second = crypto::quad_as<AesBlock>(quad_from(bytes.substr(16)));
  EXPECT_TRUE(AesKey{first}.encrypt_block({}) == AesKey{bytes_of(bytes).first(16)}.encrypt_block({}));
  EXPECT_TRUE(AesKey(first, second).encrypt_block({}) == AesKey{bytes_of(bytes)}.encrypt_block({}));
  EXPECT_FALSE(AesKey(first, second).encrypt_block({}) == AesKey(first, first).encrypt_block({}));
}

TEST(Aes, ThreadsKeepTheirOwnKeys) {
  const auto work = [](u64 seed) {
    const crypto::KeyWords key = key_from(Random{seed}.bytes(16));
    const Quad wanted = portable_aes.encrypt_block(key, {});
    for (u32 i = 0; i < 2000; ++i) ASSERT_TRUE(crypto::same(openssl_aes.encrypt_block(key, {}), wanted));
  };
  std::thread other{work, 5};
  work(6);
  other.join();
}

}  // namespace
}  // namespace baleen::test
