#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>

#include "baleen/rsa.hpp"
#include "crypto/openssl_calls.hpp"

namespace baleen::crypto::openssl {
namespace {

using BigNumber = Owned<BIGNUM, BN_clear_free>;

// Reads a key and checks all that the two forms take for granted.
class PemKey {
 public:
  explicit PemKey(std::string_view pem) {
    EVP_PKEY* key = nullptr;
    const Owned<OSSL_DECODER_CTX, OSSL_DECODER_CTX_free> decoder{
        OSSL_DECODER_CTX_new_for_pkey(&key, "PEM", nullptr, nullptr, 0, nullptr, nullptr)};
    require(decoder && scratch_, "read PEM");
    const u8* data = bytes_of(pem).data();
    size_t size = pem.size();
    if (size > 0) OSSL_DECODER_from_data(decoder.get(), &data, &size);
    key_.reset(key);
    ERR_clear_error();
    if (!key_ && pem.find("ENCRYPTED") != std::string_view::npos) {
      throw Unsupported{"the key is encrypted: decrypt it with `openssl pkey`"};
    }
    if (!key_) throw Error{"the text does not begin with a key in PEM form"};
    if (EVP_PKEY_is_a(key, "RSA") != 1) {
      throw Error{std::string{"the key is for "} + EVP_PKEY_get0_type_name(key) + ", not for RSA"};
    }
  }

  RsaPublicNumbers public_numbers() const {
    const BigNumber n = part(OSSL_PKEY_PARAM_RSA_N);
    const BigNumber e = part(OSSL_PKEY_PARAM_RSA_E);
    require(n && e, "give the public part of an RSA key");
    const int bits = BN_num_bits(n.get());
    if (bits != 1024 && bits != 2048) {
      throw Unsupported{"the RSA key has " + std::to_string(bits) + " bits, and not 1024 or 2048"};
    }
    if (BN_num_bits(e.get()) > 32) throw Unsupported{"the RSA key's public exponent has more than 32 bits"};
    if (!BN_is_odd(n.get()) || !BN_is_odd(e.get()) || BN_is_one(e.get())) {
      throw Error{"the RSA key is damaged: its modulus and exponent must be odd and above 1"};
    }
    RsaPublicNumbers numbers{static_cast<u32>(bits / 8), static_cast<u32>(BN_get_word(e.get()))};
    prepare(n, numbers.n);
    return numbers;
  }

  RsaSecretNumbers secret_numbers() const {
    const BigNumber d = part(OSSL_PKEY_PARAM_RSA_D);
    if (!d) throw Error{"the RSA key is a public one, and a private one is needed"};
    const BigNumber n = part(OSSL_PKEY_PARAM_RSA_N);
    const BigNumber p = part(OSSL_PKEY_PARAM_RSA_FACTOR1);
    const BigNumber q = part(OSSL_PKEY_PARAM_RSA_FACTOR2);
    const int half = BN_num_bits(n.get()) / 2;
    if (!p || !q || BN_num_bits(p.get()) != half || BN_num_bits(q.get()) != half) {
      throw Unsupported{"the RSA key is not made of two primes of half its length"};
    }
    const BigNumber result = blank();
    require(BN_mul(result.get(), p.get(), q.get(), scratch_.get()) == 1, "multiply");
    expect_sound(BN_cmp(result.get(), n.get()) == 0 && BN_cmp(d.get(), n.get()) < 0);
    const BigNumber q_inverse = part(OSSL_PKEY_PARAM_RSA_COEFFICIENT1);
    expect_sound(q_inverse && BN_cmp(q_inverse.get(), p.get()) < 0 && are_inverses(q, q_inverse, p));

    RsaSecretNumbers numbers{prime(p, d), prime(q, d)};
    copy(q_inverse, numbers.q_inverse);
    copy(d, numbers.exponent);
    return numbers;
  }

 private:
  static void expect_sound(bool sound) {
    if (!sound) throw Error{"the RSA key is damaged: its numbers do not belong together"};
  }

  static BigNumber blank() {
    BigNumber number{BN_new()};
    require(number != nullptr, "make a number");
    return number;
  }

  template <u32 Room>
  static void copy(const BigNumber& number, u32 (&limbs)[Room]) {
    require(BN_bn2lebinpad(number.get(), reinterpret_cast<u8*>(limbs), sizeof limbs) >= 0, "copy a number");
  }

  // Null if the key has none.
  BigNumber part(const char* name) const {
    BIGNUM* number = nullptr;
    EVP_PKEY_get_bn_param(key_.get(), name, &number);
    return BigNumber{number};
  }

  bool are_inverses(const BigNumber& a, const BigNumber& b, const BigNumber& modulus) const {
    const BigNumber product = blank();
    require(BN_mod_mul(product.get(), a.get(), b.get(), modulus.get(), scratch_.get()) == 1, "multiply");
    return BN_is_one(product.get()) == 1;
  }

  template <u32 Room>
  void prepare(const BigNumber& number, Modulus<Room>& modulus) const {
    const BigNumber square = blank();
    require(BN_set_bit(square.get(), 2 * BN_num_bits(number.get())) == 1 &&
                BN_nnmod(square.get(), square.get(), number.get(), scratch_.get()) == 1,
            "divide");
    copy(number, modulus.limbs);
    copy(square, modulus.r_squared);
    // An odd number is its own inverse in three bits, and each of Newton's steps doubles them.
    u32 inverse = modulus.limbs[0];
    for (u32 bits = 3; bits < 32; bits *= 2) inverse *= 2 - modulus.limbs[0] * inverse;
    modulus.negated_inverse = -inverse;
  }

  RsaPrime prime(const BigNumber& factor, const BigNumber& d) const {
    const BigNumber order = blank();
    const BigNumber exponent = blank();
    require(BN_sub(order.get(), factor.get(), BN_value_one()) == 1 &&
                BN_nnmod(exponent.get(), d.get(), order.get(), scratch_.get()) == 1,
            "divide");
    expect_sound(are_inverses(part(OSSL_PKEY_PARAM_RSA_E), exponent, order));
    RsaPrime result;
    prepare(factor, result.modulus);
    copy(exponent, result.exponent);
    return result;
  }

  Owned<BN_CTX, BN_CTX_free> scratch_{BN_CTX_new()};
  Owned<EVP_PKEY, EVP_PKEY_free> key_;
};

}  // namespace
}  // namespace baleen::crypto::openssl

namespace baleen {

RsaPublicKey RsaPublicKey::from_pem(std::string_view pem) { return {crypto::openssl::PemKey{pem}.public_numbers()}; }

RsaPrivateKey RsaPrivateKey::from_pem(std::string_view pem) {
  const crypto::openssl::PemKey key{pem};
  const RsaPublicKey public_key{key.public_numbers()};  // first, as it checks the size
  return {public_key, key.secret_numbers()};
}

}  // namespace baleen
