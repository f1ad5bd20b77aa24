#pragma once

#include "base/words.hpp"
#include "decode/decode_settings.hpp"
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

BALEEN_HD inline Bytes segment_of(const Packet& packet) {
  return {packet.transport_header().data(), packet.transport_header().size() + packet.payload_size};
}

// Without the segment's size.
BALEEN_HD inline u64 sum_pseudo_header(const Endpoints& ends) {
  return u64{fold_sum(ends.source.high)} + fold_sum(ends.source.low) + fold_sum(ends.destination.high) +
         fold_sum(ends.destination.low) + ends.protocol;
}

// That of a packet that is not all there cannot be told.
BALEEN_HD inline bool has_bad_checksum(const Packet& packet, ChecksumTest test) {
  if (test == ChecksumTest::none || packet.layer != Layer::tcp || packet.snapped != 0) return false;
  const Bytes segment = segment_of(packet);
  const u64 without_size = sum_pseudo_header(packet.ends);
  if (fold_sum(without_size + segment.size() + sum_words(segment)) == 0xffff) return false;
  // A card is handed the pseudo-header's sum, which lacks the size if the card is also to cut the segment up; or
  // nothing.
  const u32 stated = segment[16] << 8 | segment[17];
  const bool is_offloaded =
      stated == fold_sum(without_size + segment.size()) || stated == fold_sum(without_size) || stated == 0;
  return test == ChecksumTest::wrong || !is_offloaded;
}

}  // namespace baleen
