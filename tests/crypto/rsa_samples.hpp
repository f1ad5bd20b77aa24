#pragma once

#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen::test {

// Where a prime lies among those of its length. The ends are where carries and final subtractions are most and least
// frequent.
enum class PrimePlace : u8 { lowest, middle, highest };

// The big-endian numbers of PKCS #1's RSAPrivateKey, the same in every run.
struct RsaSample {
  RsaSample(u32 bits, PrimePlace p_place, PrimePlace q_place);

  std::string private_pem() const;
  std::string public_pem() const;

  std::string n, e, d, p, q, p_exponent, q_exponent, q_inverse;
};

std::string pem_text(const char* label, const std::string& der, const char* headers = "");

}  // namespace baleen::test
