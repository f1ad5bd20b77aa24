#pragma once

#include "base/words.hpp"
#include "crypto/rsa_numbers.hpp"

// Before a loop that is not hot. Unrolled, such loops cost nvcc seconds, and crowd the registers.
#ifdef __CUDA_ARCH__
#define BALEEN_KEEP_LOOP _Pragma("unroll 1")
#else
#define BALEEN_KEEP_LOOP
#endif

namespace baleen::crypto::portable {

template <u32 Limbs>
struct Number {
  u32 limbs[Limbs];
};

// Arithmetic modulo a number of `Limbs` limbs, on numbers in Montgomery's form: times R. Choices that depend on values
// are made with masks, except in public_power.
template <u32 Limbs>
class Montgomery {
 public:
  using Value = Number<Limbs>;

  template <u32 Room>
  BALEEN_HD explicit Montgomery(const Modulus<Room>& modulus)
      : modulus_{modulus.limbs}, r_squared_{modulus.r_squared}, negated_inverse_{modulus.negated_inverse} {
    static_assert(Limbs <= Room);
  }

  // a * b / R, where at least one of them is below the modulus. `result` may be either of them.
  BALEEN_HD BALEEN_OUTLINE void multiply(const u32* a, const u32* b, Value& result) const {
    u32 sum[Limbs]{};
    u32 overflow = 0;
    for (const u32* factor = b; factor != b + Limbs; ++factor) {
      u64 product = u64{a[0]} * *factor + sum[0];
      const u32 multiple = static_cast<u32>(product) * negated_inverse_;  // makes the lowest limb 0
      u64 reduced = u64{modulus_[0]} * multiple + static_cast<u32>(product);
      BALEEN_UNROLL
      for (u32 i = 1; i < Limbs; ++i) {
        product = u64{a[i]} * *factor + sum[i] + (product >> 32);
        reduced = u64{modulus_[i]} * multiple + static_cast<u32>(product) + (reduced >> 32);
        sum[i - 1] = static_cast<u32>(reduced);
      }
      const u64 top = (product >> 32) + (reduced >> 32) + overflow;
      sum[Limbs - 1] = static_cast<u32>(top);
      overflow = static_cast<u32>(top >> 32);
    }
    BALEEN_UNROLL
    for (u32 i = 0; i < Limbs; ++i) result.limbs[i] = sum[i];
    reduce(result, overflow);
  }

  // The number need not be below the modulus.
  BALEEN_HD Value enter(const u32* number) const {
    Value value;
    multiply(number, r_squared_, value);
    return value;
  }

  // Takes a number of twice the limbs.
  BALEEN_HD Value enter_double(const u32* number) const {
    Value value = enter(enter(number + Limbs).limbs);
    reduce(value, add(value, enter(number).limbs, max_u32));
    return value;
  }

  BALEEN_HD Value leave(const Value& value) const {
    Value plain{{1}};
    multiply(value.limbs, plain.limbs, plain);
    return plain;
  }

  BALEEN_HD Value difference(Value a, const Value& b) const {
    add(a, modulus_, -subtract(a, b.limbs));
    return a;
  }

  // The exponent is not 0.
  BALEEN_HD Value public_power(const Value& base, u32 exponent) const {
    Value power = base;
    for (u32 bit = highest_bit(exponent); bit-- > 0;) {
      multiply(power.limbs, power.limbs, power);
      if ((exponent >> bit & 1) != 0) multiply(power.limbs, base.limbs, power);
    }
    return power;
  }

  // Takes the exponent four bits at a time, and reads all of its table for each.
  BALEEN_HD BALEEN_OUTLINE Value secret_power(const Value& base, const u32* exponent) const {
    constexpr u32 digits = 16;
    Value table[digits];
    table[0] = enter(Value{{1}}.limbs);
    BALEEN_KEEP_LOOP
    for (u32 i = 1; i < digits; ++i) multiply(table[i - 1].limbs, base.limbs, table[i]);
    Value power = table[0];
    for (u32 place = 8 * Limbs; place-- > 0;) {
      BALEEN_KEEP_LOOP
      for (u32 i = 0; i < 4; ++i) multiply(power.limbs, power.limbs, power);
      const u32 digit = exponent[place / 8] >> place % 8 * 4 & (digits - 1);
      Value factor{};
      BALEEN_KEEP_LOOP
      for (u32 entry = 0; entry < digits; ++entry) {
        const u32 mask = -(((entry ^ digit) - 1) >> 31);
        for (u32 i = 0; i < Limbs; ++i) factor.limbs[i] |= table[entry].limbs[i] & mask;
      }
      multiply(power.limbs, factor.limbs, power);
    }
    return power;
  }

 private:
  // These two give what they carry or borrow.
  BALEEN_HD static u32 add(Value& a, const u32* b, u32 mask) {
    u64 sum = 0;
    BALEEN_KEEP_LOOP
    for (u32 i = 0; i < Limbs; ++i) {
      sum = (sum >> 32) + a.limbs[i] + (b[i] & mask);
      a.limbs[i] = static_cast<u32>(sum);
    }
    return static_cast<u32>(sum >> 32);
  }

  BALEEN_HD static u32 subtract(Value& a, const u32* b) {
    u64 rest = 0;
    BALEEN_KEEP_LOOP
    for (u32 i = 0; i < Limbs; ++i) {
      rest = u64{a.limbs[i]} - b[i] - (rest >> 63);
      a.limbs[i] = static_cast<u32>(rest);
    }
    return static_cast<u32>(rest >> 63);
  }

  // With its bit of overflow, the value is below twice the modulus.
  BALEEN_HD void reduce(Value& value, u32 overflow) const {
    add(value, modulus_, overflow - subtract(value, modulus_));
  }

  const u32* modulus_;
  const u32* r_squared_;
  u32 negated_inverse_;
};

}  // namespace baleen::crypto::portable
