#pragma once

#include "flow/event_place.hpp"
#include "proto/field.hpp"

namespace baleen {

// A rule's match, before thresholds, or a record for the logs. With their details, they are all that comes back from
// the device.
struct Event {
  enum class Kind : u8 {
    match,
    drop,
    anomaly,
    dns,
    file,
    http,
    tls,
    transaction,
    flow
  };  // in their order at one place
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
  BALEEN_FILL_TO(u64);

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
