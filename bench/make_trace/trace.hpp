#pragma once

#include <filesystem>
#include <vector>

#include "base/span.hpp"

namespace baleen::bench {

constexpr u32 ethernet_size = 14;
constexpr double link_bits_per_second = 0.5e9;  // the rate of the time stamps, at which flows overlap and expire

// A frame that lacks its addresses. Its checksum fields hold the sum of all else, so that writing only has to add them.
struct Template {
  std::vector<u8> frame;
  double seconds = 0;  // after its flow's first
  bool from_client = true;
  bool is_ipv6 = false;
  u32 payload_at = 0;
  u32 checksum_at = 0;

  // `frame` is a whole TCP or UDP packet whose transport header is at `transport_at`.
  void prepare_checksums(u32 transport_at, u32 transport_size, u8 protocol);
};

using Flow = std::vector<Template>;

// A packet of the trace.
struct Event {
  u32 microseconds;
  u32 instance;  // of a flow; it decides the addresses
  const Template* packet;
  u32 server_sequence = 0;  // if not 0, it fills the field that the template has left at 0
};

inline u32 read_16(const u8* at) { return at[0] << 8 | at[1]; }
inline void write_16(u8* at, u32 value) {
  at[0] = static_cast<u8>(value >> 8);
  at[1] = static_cast<u8>(value);
}

// Writes a pcap file, and the same split by flow as PATH.0 and so on, and prints its size as JSON. Throws Error.
void publish_trace(const std::string& path, const std::vector<Event>& events, u32 shards);

}  // namespace baleen::bench
