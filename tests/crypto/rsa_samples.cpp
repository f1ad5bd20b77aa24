#include "crypto/rsa_samples.hpp"

#include <openssl/bn.h>
#include <openssl/pem.h>

#include "base/span.hpp"
#include "crypto/openssl_calls.hpp"
#include "support/random.hpp"
#include "support/wire.hpp"

namespace baleen::test {
namespace {

using SampleNumber = crypto::openssl::Owned<BIGNUM, BN_free>;

constexpr u32 sample_exponent = 65537;

SampleNumber number_from(const std::string& bytes = "") {
  return SampleNumber{BN_bin2bn(bytes_of(bytes).data(), static_cast<int>(bytes.size()), nullptr)};
}

std::string bytes_from(const SampleNumber& number) {
  std::string bytes(BN_num_bytes(number.get()), '\0');
  BN_bn2bin(number.get(), reinterpret_cast<u8*>(bytes.data()));
  return bytes;
}

// Fermat's test is enough for numbers that nobody chose to defeat it, and far quicker than OpenSSL's.
SampleNumber sample_prime(u32 size, PrimePlace place, BN_CTX* scratch) {
  const std::string start = place == PrimePlace::lowest    ? "\xb6" + std::string(size - 1, '\0')
                            : place == PrimePlace::highest ? std::string(size - 2, '\xff') + std::string(2, '\0')
                                                           : "\xd0" + Random{size}.bytes(size - 1);
  SampleNumber prime = number_from(start);
  const SampleNumber two = number_from("\2");
  const SampleNumber power = number_from();
  for (BN_set_bit(prime.get(), 0);; BN_add_word(prime.get(), 2)) {
    u32 divisor = 3;
    while (divisor < 100 && BN_mod_word(prime.get(), divisor) != 0) divisor += 2;
    if (divisor < 100) continue;
    BN_mod_exp(power.get(), two.get(), prime.get(), prime.get(), scratch);
    if (BN_is_word(power.get(), 2) == 1) return prime;
  }
}

std::string der_item(char tag, const std::string& body) {
  return tag + (body.size() < 0x80    ? sized(1, body)
                : body.size() < 0x100 ? '\x81' + sized(1, body)
                                      : '\x82' + sized(2, body));
}

std::string der_integers(const std::vector<std::string>& numbers) {
  std::string body;
  for (const std::string& number : numbers) body += der_item(2, (number[0] & 0x80) != 0 ? '\0' + number : number);
  return der_item(0x30, body);
}

}  // namespace

RsaSample::RsaSample(u32 bits, PrimePlace p_place, PrimePlace q_place) : e{big_endian(sample_exponent, 3)} {
  const crypto::openssl::Owned<BN_CTX, BN_CTX_free> scratch{BN_CTX_new()};
  const SampleNumber first = sample_prime(bits / 16, p_place, scratch.get());
  const SampleNumber second = sample_prime(bits / 16, q_place, scratch.get());
  const auto product = [&] {
    SampleNumber result = number_from();
    BN_mul(result.get(), first.get(), second.get(), scratch.get());
    return result;
  };
  const auto inverse = [&](const std::string& number, const SampleNumber& modulus) {
    return bytes_from(SampleNumber{BN_mod_inverse(nullptr, number_from(number).get(), modulus.get(), scratch.get())});
  };
  p = bytes_from(first);
  q = bytes_from(second);
  n = bytes_from(product());
  q_inverse = inverse(q, first);
  BN_sub_word(first.get(), 1);
  BN_sub_word(second.get(), 1);
  d = inverse(e, product());
  p_exponent = inverse(e, first);
  q_exponent = inverse(e, second);
}

std::string RsaSample::private_pem() const {
  return pem_text("RSA PRIVATE KEY", der_integers({hex("00"), n, e, d, p, q, p_exponent, q_exponent, q_inverse}));
}

std::string RsaSample::public_pem() const {
  const std::string algorithm = hex("300d 0609 2a864886f70d010101 0500");
  return pem_text("PUBLIC KEY", der_item(0x30, algorithm + der_item(3, '\0' + der_integers({n, e}))));
}

std::string pem_text(const char* label, const std::string& der, const char* headers) {
  const crypto::openssl::Owned<BIO, BIO_free> text{BIO_new(BIO_s_mem())};
  PEM_write_bio(text.get(), label, headers, bytes_of(der).data(), static_cast<long>(der.size()));
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(text.get(), &data));
  return {data, size};
}

}  // namespace baleen::test
