#include "baleen/rsa.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "crypto/placed_bytes.hpp"
#include "crypto/rsa_samples.hpp"
#include "support/random.hpp"
#include "support/wire.hpp"

namespace baleen::test {
namespace {

std::string widened(const std::string& number, u32 size) { return std::string(size - number.size(), '\0') + number; }

std::string with_last_bits_flipped(std::string number, char bits) {
  number.back() = static_cast<char>(number.back() ^ bits);
  return number;
}

void expect_rsa_agreement(const RsaSample& sample, const std::vector<std::string>& numbers) {
  const RsaPrivateKey key = RsaPrivateKey::from_pem(sample.private_pem());
  const RsaPublicKey public_key = RsaPublicKey::from_pem(sample.public_pem());
  ASSERT_EQ(key.size(), sample.n.size());
  for (u32 i = 0; i < numbers.size(); ++i) {
    const std::string number = widened(numbers[i], key.size());
    PlacedBytes wanted{number, 0};
    PlacedBytes got{number, i % 4};
    ASSERT_TRUE(rsa_private(key, wanted.view(), wanted.data())) << i;
    ASSERT_TRUE(crypto::portable::rsa_private(key.public_key.numbers, key.secrets, got.view(), got.data())) << i;
    EXPECT_EQ(got.text(), wanted.text()) << i;
    ASSERT_TRUE(rsa_public(public_key, wanted.view(), wanted.data())) << i;
    crypto::portable::rsa_public(public_key.numbers, got.view(), got.data());
    EXPECT_EQ(wanted.text(), number) << i;
    EXPECT_EQ(got.text(), number) << i;
  }
}

TEST(Rsa, FormsAgreeAt1024Bits) {
  Random random{1};
  const RsaSample larger_p{1024, PrimePlace::highest, PrimePlace::lowest};
  const RsaSample larger_q{1024, PrimePlace::lowest, PrimePlace::highest};
  expect_rsa_agreement(larger_p, {"", "\1", larger_p.p, random.bytes(127), with_last_bits_flipped(larger_p.n, 1)});
  expect_rsa_agreement(larger_q, {larger_q.q, '\xb0' + random.bytes(127), with_last_bits_flipped(larger_q.n, 1)});
}

TEST(Rsa, FormsAgreeAt2048Bits) {
  expect_rsa_agreement({2048, PrimePlace::middle, PrimePlace::highest}, {'\xc0' + Random{2}.bytes(255)});
}

TEST(Rsa, InputIsOfTheKeysSizeAndBelowItsModulus) {
  const RsaSample sample{1024, PrimePlace::middle, PrimePlace::lowest};
  const RsaPrivateKey key = RsaPrivateKey::from_pem(sample.private_pem());
  const std::string untouched(128, '?');
  PlacedBytes out{untouched, 0};
  for (const std::string& in :
       {sample.n, std::string(128, '\xff'), widened("\1", 127), widened("\1", 129), std::string{}}) {
    EXPECT_FALSE(rsa_public(key.public_key, bytes_of(in), out.data()));
    EXPECT_FALSE(rsa_private(key, bytes_of(in), out.data()));
    EXPECT_FALSE(rsa_private({}, bytes_of(in), out.data()));
  }
  EXPECT_EQ(out.text(), untouched);
}

TEST(Rsa, AFaultyResultIsWithheld) {
  RsaPrivateKey key = RsaPrivateKey::from_pem(RsaSample{1024, PrimePlace::middle, PrimePlace::lowest}.private_pem());
  key.secrets.p.exponent[3] ^= 1;
  const std::string number = widened("seven", 128);
  PlacedBytes text{number, 0};
  EXPECT_FALSE(crypto::portable::rsa_private(key.public_key.numbers, key.secrets, text.view(), text.data()));
  EXPECT_EQ(text.text(), number);
}

TEST(Rsa, AThreadUsesMoreKeysThanItKeeps) {
  RsaPublicKey key = RsaPublicKey::from_pem(RsaSample{1024, PrimePlace::middle, PrimePlace::lowest}.private_pem());
  for (u32 turn = 0; turn < 24; ++turn) {
    key.numbers.exponent = 3 + turn % 12 * 2;
    PlacedBytes text{widened("\2", 128), 0};
    ASSERT_TRUE(rsa_public(key, text.view(), text.data()));
    EXPECT_EQ(text.text(), widened(big_endian(u64{1} << key.numbers.exponent, 4), 128)) << turn;
  }
}

TEST(Rsa, AnUnusableKeyIsRefusedWithItsCause) {
  const RsaSample sound{1024, PrimePlace::middle, PrimePlace::lowest};
  const auto with = [&](std::string RsaSample::* part, const std::string& value) {
    RsaSample changed = sound;
    changed.*part = value;
    return changed.private_pem();
  };
  const char* const encrypted = "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,000102030405060708090A0B0C0D0E0F\n";
  const struct {
    std::string pem;
    const char* cause;
  } cases[] = {
      {"", "PEM"},
      {sound.private_pem().substr(0, 300), "PEM"},
      {pem_text("RSA PRIVATE KEY", std::string(64, 'x'), encrypted), "encrypted"},
      {pem_text("PUBLIC KEY", hex("302a 3005 0603 2b656e 0321 00") + std::string(32, '\t')), "X25519"},
      {sound.public_pem(), "a private one is needed"},
      {with(&RsaSample::n, sound.p), "512 bits"},
      {with(&RsaSample::n, with_last_bits_flipped(sound.n, 1)), "odd"},
      {with(&RsaSample::e, "\1"), "above 1"},
      {with(&RsaSample::e, hex("0100000001")), "more than 32 bits"},
      {with(&RsaSample::p, "\3"), "two primes"},
      {with(&RsaSample::n, with_last_bits_flipped(sound.n, 2)), "belong together"},
      {with(&RsaSample::d, with_last_bits_flipped(sound.d, 2)), "belong together"},
      {with(&RsaSample::q_inverse, "\1"), "belong together"},
  };
  for (const auto& c : cases) {
    try {
      RsaPrivateKey::from_pem(c.pem);
      ADD_FAILURE() << "accepted: " << c.cause;
    } catch (const Error& error) {
      EXPECT_NE(std::string_view{error.what()}.find(c.cause), std::string_view::npos)
          << c.cause << ": " << error.what();
    }
  }
}

}  // namespace
}  // namespace baleen::test
