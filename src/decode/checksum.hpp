#pragma once

#include "base/words.hpp"
#include "decode/packet.hpp"

// The Internet checksum (RFC 1071) is a sum modulo 65535, in which words of any width and byte order can be mixed.
namespace baleen {

BALEEN_HD inline u32 fold_sum(u64 sum) {
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  return static_cast<u32>(sum);
}

// The sum of the big-endian 16-bit words of `bytes`.
BALEEN_HD inline u32 sum_words(Bytes bytes) {
  const auto odd_start = static_cast<u32>(reinterpret_cast<std::uintptr_t>(bytes.data()) % 2);
  u64 sum = 0;  // of the little-endian words at even addresses
  u32 at = 0;
  for (; at < bytes.size() && !is_aligned(bytes.data() + at); ++at) sum += u32{bytes[at]} << (at + odd_start) % 2 * 8;
  for (; at + 8 <= bytes.size(); at += 8) {
    const u64 word = load_aligned(bytes.data() + at);
    sum += (word >> 32) + (word & max_u32);
  }
  for (; at < bytes.size(); ++at) sum += u32{bytes[at]} << (at + odd_start) % 2 * 8;
  return fold_sum(odd_start != 0 ? sum : sum << 8);
}

BALEEN_HD inline bool transport_checksum_holds(const Endpoints& ends, Bytes segment) {
  const u64 addresses = u64{fold_sum(ends.source.high)} + fold_sum(ends.source.low) + fold_sum(ends.destination.high) +
                        fold_sum(ends.destination.low);
  return fold_sum(addresses + ends.protocol + segment.size() + sum_words(segment)) == 0xffff;
}

}  // namespace baleen
