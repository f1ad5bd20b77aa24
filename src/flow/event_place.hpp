#pragma once

#include "flow/flow_batch.hpp"

namespace baleen {

// Where an event belongs among those of all lanes. Timeouts come before the packets of their second.
struct EventPlace {
  enum class Cause : u8 { client_ended, server_ended, flow_ended, datagram, packet };

  u32 clock = 0;
  bool by_packet = false;
  u64 number = 0;                      // the packet's, or at a timeout that of the flow's first
  u8 tunnels_to_spare = most_tunnels;  // so that a packet comes before the one that carried it
  Cause cause = Cause::packet;

  auto operator<=>(const EventPlace&) const = default;

  // With no packet, it is a timeout of the flow.
  BALEEN_HD static EventPlace of(u32 clock, const Packet* packet, const FlowTotals& flow, Cause cause) {
    if (packet == nullptr) return {clock, false, flow.first_packet, most_tunnels, cause};
    return {clock, true, packet->number, static_cast<u8>(most_tunnels - packet->ends.depth), cause};
  }

  BALEEN_HD static EventPlace of(const Step& step) {
    if (step.packet != nullptr)
      return of(step.clock, step.packet, step.totals, step.packet->rebuilt ? Cause::datagram : Cause::packet);
    return of(step.clock, step.replaced_by, step.totals, step.side == 0 ? Cause::client_ended : Cause::server_ended);
  }
};

// The packet that an event is logged with.
struct Stamp {
  u64 time_us = 0;
  u64 number = 0;  // 0 at a flow's end
  Tunnel came_by = Tunnel::none;
  bool rebuilt = false;
  BALEEN_FILL_TO(u64);

  BALEEN_HD static Stamp of(const Step& step) {
    if (step.packet == nullptr) return {step.totals.latest_us};
    return {step.packet->time_us, step.packet->number, step.packet->came_by, step.packet->rebuilt};
  }
};

// It fits the 53 bits that readers in JavaScript keep.
BALEEN_HD inline u64 flow_id(const FlowTotals& totals) {
  return hash_word(hash_word(0, totals.start_us), totals.first_packet) >> 12;
}

}  // namespace baleen
