#pragma once

#include "decode/decode.hpp"
#include "decode/icmp_quote.hpp"
#include "exec/stage.hpp"

namespace baleen {

// Which of a packet, and of those that it carries, one lane keeps.
struct Unwrapping {
  DecodeSettings settings;
  u32 lane;
  u32 lanes;
  // The first round opens every tunnel, and keeps all the fragments that it finds for rebuilding. The second opens the
  // datagrams made of those.
  bool is_first_round;

  BALEEN_HD bool owns(const Packet& packet) const {
    return packet.is_unshared || owning_lane(packet, lanes, settings.shard) == lane;
  }

  // Any other was dealt to its owner, or kept by the round before.
  BALEEN_HD bool keeps_outer(const Packet& packet) const {
    return !(packet.is_wrapped() || packet.rebuilt) || (packet.layer != Layer::link && owns(packet));
  }

  // Calls keep(inner) from the outermost on.
  template <class Keep>
  BALEEN_HD void open(const Packet& outer, const Keep& keep) const {
    if (!outer.is_tunnel || !(is_first_round || (outer.rebuilt && outer.ends.depth > 0))) return;
    for (Packet packet = outer; packet.is_tunnel;) {
      packet = open_tunnel(packet, settings.tunnels);
      packet.is_unshared = outer.is_unshared;
      packet.outermost = outer.outermost != nullptr ? outer.outermost : &outer;
      if (packet.layer == Layer::fragment && !is_first_round) packet.fault = Counter::tunnel_too_deep;
      if (owns(packet) || (packet.layer == Layer::fragment && is_first_round)) keep(packet);
    }
  }
};

struct CountUnwrapped {
  static constexpr const char* name = "tunnels: count";
  Unwrapping unwrapping;
  Span<const Packet* const> packets;
  Span<u32> counts;

  BALEEN_HD void operator()(u32 i) const {
    u32 count = unwrapping.keeps_outer(*packets[i]) ? 1 : 0;
    unwrapping.open(*packets[i], [&](const Packet& /*inner*/) { ++count; });
    counts[i] = count;
  }
};

// As in Suricata, a packet comes before the one that carried it.
struct ListUnwrapped {
  static constexpr const char* name = "tunnels: open";
  Unwrapping unwrapping;
  Span<const Packet* const> packets;
  Span<const u32> ends;
  Span<Packet> inner_packets;
  Span<const Packet*> listed;
  Tally tally;

  BALEEN_HD void operator()(u32 i) const {
    u32 at = ends[i];
    if (at == (i == 0 ? 0 : ends[i - 1])) return;
    if (unwrapping.keeps_outer(*packets[i])) listed[--at] = packets[i];
    unwrapping.open(*packets[i], [&](Packet inner) {
      inner.bad_checksum = has_bad_checksum(inner, unwrapping.settings.checksums);
      count_faults(inner, tally);
      --at;
      store_whole(&inner_packets[at], inner);
      listed[at] = &inner_packets[at];
    });
  }
};

}  // namespace baleen
