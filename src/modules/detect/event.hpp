#pragma once

#include "flow/flow_batch.hpp"
#include "proto/field.hpp"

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

  BALEEN_HD static Stamp of(const Step& step) {
    if (step.packet == nullptr) return {step.totals.latest_us};
    return {step.packet->time_us, step.packet->number, step.packet->came_by, step.packet->rebuilt};
  }
};

// A rule's match, before thresholds, or a record for the logs. With their details, they are all that comes back from
// the device.
struct Event {
  enum class Kind : u8 { match, drop, anomaly, dns, file, http, tls, flow };  // in their order at one place
  static constexpr u32 no_details = max_u32;

  EventPlace place;
  Stamp stamp;
  Endpoints ends;
  Endpoints tunnel;   // the outermost packet's, if it came by one
  FlowTotals totals;  // the true client's first
  u32 rule = 0;       // or the Anomaly, or the Objection
  u32 unit = 0;       // of a match; it means nothing once the slice is done
  u32 transaction = 0;
  u32 details_at = no_details;  // in the bytes that come back with it
  u16 link_type = 0;
  IcmpSummary icmp{};
  Kind kind = Kind::match;
  AppProtocol protocol = AppProtocol::unknown;
  bool tunnel_was_rebuilt = false;
  bool is_icmp = false;
  bool to_server = true;
  bool on_message = false;
  bool on_stream = false;
  bool acts_on_flow = false;

  BALEEN_HD bool has_flow() const { return totals.first_packet != 0; }

  BALEEN_HD static FlowTotals with_sides_swapped(const FlowTotals& totals) {
    return {totals.first_packet,
            totals.start_us,
            totals.latest_us,
            {totals.bytes[1], totals.bytes[0]},
            {totals.packets[1], totals.packets[0]}};
  }

  // `ends` and `to_server` are those of the step's own direction.
  BALEEN_HD static Event at(const Step& step, const Endpoints& ends, bool to_server) {
    Event event{EventPlace::of(step),
                Stamp::of(step),
                ends,
                {},
                to_server == (step.side == 0) ? step.totals : with_sides_swapped(step.totals)};
    event.to_server = to_server;
    if (const Packet* packet = step.packet) {
      event.link_type = packet->link_type;
      if (packet->outermost != nullptr) {
        event.tunnel = packet->outermost->ends;
        event.tunnel_was_rebuilt = packet->outermost->rebuilt;
      }
      event.is_icmp = packet->layer == Layer::icmp;
      if (event.is_icmp) event.icmp = packet->icmp;
    }
    return event;
  }
};

}  // namespace baleen
