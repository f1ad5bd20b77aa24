#pragma once

#include "flow/flow_batch.hpp"
#include "proto/field.hpp"

namespace baleen {

// Where an event belongs among those of all lanes. Timeouts come before the packets of their second.
struct EventPlace {
  enum class Cause : u8 { client_ended, server_ended, datagram, packet };

  u32 clock = 0;
  bool by_packet = false;
  u64 number = 0;                      // the packet's, or at a timeout that of the flow's first
  u8 tunnels_to_spare = most_tunnels;  // so that a packet comes before the one that carried it
  Cause cause = Cause::packet;

  auto operator<=>(const EventPlace&) const = default;
};

// A rule's match, before thresholds. It is all that comes back from the device.
struct Event {
  EventPlace place;
  u32 rule = 0;
  u32 transaction = 0;
  u64 time_us = 0;
  Endpoints ends;
  Endpoints tunnel;   // the outermost packet's, if it came by one
  FlowTotals totals;  // the true client's first
  Bytes frame;        // in the back end's memory, and only until the batch ends
  u16 link_type = 0;
  IcmpSummary icmp{};
  AppProtocol protocol = AppProtocol::unknown;
  Tunnel came_by = Tunnel::none;
  bool tunnel_was_rebuilt = false;
  bool is_icmp = false;
  bool to_server = true;
  bool on_message = false;
  bool acts_on_flow = false;

  bool has_flow() const { return totals.first_packet != 0; }
};

}  // namespace baleen
