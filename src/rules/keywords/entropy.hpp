#pragma once

#include "rules/operation.hpp"

namespace baleen {

// Shannon's, in bits for each byte. It is worked out in fixed point, since the back ends round logarithms differently.
struct Entropy {
  static constexpr u32 fraction_bits = 30;

  Range allowed;
  u32 offset = 0;
  u32 size = 0;  // 0: up to the end

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    if (u64{offset} + size > buffer.bytes.size()) return Outcome::hopeless;
    const Bytes bytes = buffer.bytes.slice(offset, size == 0 ? u32{max_u32} : size);
    return allowed.contains(of(bytes, buffer.team)) ? Outcome::yes : Outcome::hopeless;
  }

  // A count for every byte value would not fit a GPU's stack, so the values are taken a few at a time.
  BALEEN_HD BALEEN_OUTLINE static u64 of(Bytes bytes, Team team) {
    constexpr u32 at_once = 32;
    if (bytes.empty()) return 0;
    const u64 whole = binary_log(bytes.size());
    u64 sum = 0;
    for (u32 group = 0; group < 256 / at_once; ++group) {
      u32 counts[at_once] = {};
      for (u32 at = team.rank; at < bytes.size(); at += team.size) {
        counts[bytes[at] % at_once] += bytes[at] / at_once == group ? 1 : 0;
      }
      for (const u32 own : counts) {
        const u32 count = team.from_member(team.size - 1, team.running_sum(own));
        if (count != 0) sum += count * (whole - binary_log(count));
      }
    }
    return sum / bytes.size();
  }

 private:
  // Squaring the mantissa doubles the logarithm, and so brings up its next bit.
  BALEEN_HD static u64 binary_log(u32 number) {
    u64 result = highest_bit(number);
    u64 mantissa = u64{number} << (31 - result);
    for (u32 i = 0; i < fraction_bits; ++i) {
      mantissa = mantissa * mantissa >> 31;
      const u64 bit = mantissa >> 32;
      mantissa >>= bit;
      result = result << 1 | bit;
    }
    return result;
  }
};

}  // namespace baleen
