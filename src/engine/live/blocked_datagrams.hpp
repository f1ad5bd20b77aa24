#pragma once

#include <vector>

#include "capture/ports/packet_queue.hpp"
#include "decode/decoded.hpp"
#include "flow/flow_key.hpp"

namespace baleen {

// When the last fragment of a datagram is blocked, its receiver still holds the others, and the lanes have forgotten
// them. So further fragments of it are blocked too, for as long as a receiver waits (RFC 8200).
class BlockedDatagrams {
 public:
  // Takes a queue's frames in their order.
  void apply(Held& held) {
    const u64 now_us = held.record.time_us;
    if (!held.is_blocked && now_us > latest_end_us_) return;
    const Packet packet = decoded(held.record);
    if (packet.layer != Layer::fragment) return;
    const FlowKey key = Keying{.fragments = true, .with_vlans = false}.key(packet);
    if (ends_us_.empty()) ends_us_.resize(slots);
    u64& end_us = ends_us_[key.hash(0) % slots];
    if (held.is_blocked) latest_end_us_ = end_us = now_us + 60 * microseconds_per_second;
    held.is_blocked = now_us <= end_us;
  }

 private:
  // Datagrams that share a slot share its fate, so memory is fixed and none gets through.
  static constexpr u32 slots = 256 * kib;

  std::vector<u64> ends_us_;
  u64 latest_end_us_ = 0;
};

}  // namespace baleen
