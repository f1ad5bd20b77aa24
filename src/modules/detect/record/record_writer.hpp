#pragma once

#include "base/anomaly.hpp"
#include "modules/detect/event.hpp"
#include "modules/detect/record/details.hpp"
#include "modules/detect/record/flow_traits.hpp"
#include "modules/detect/record/open_handshake.hpp"
#include "modules/detect/record/open_requests.hpp"
#include "modules/detect/record/record_settings.hpp"
#include "modules/detect/record/stream_positions.hpp"

namespace baleen {

// What recording remembers of a flow from batch to batch.
struct RecordedFlow {
  u64 first_packet = 0;
  StreamPositions positions;
  u64 unbroken_from[2] = {};  // each stream's start, or its latest gap
  OpenRequests requests;
  OpenHandshake handshake;
  u32 transactions = 0;
  u32 responses_begun = 0;
  AppProtocol protocol = AppProtocol::unknown;
  u8 client_side = 0;
  AppProtocol first_protocol = AppProtocol::unknown;  // if another has followed it
  BALEEN_FILL_TO(u64);
};

// A record whose details still lie where they were found.
struct DraftRecord {
  Event event;
  Details details;
  const Step* next_step;  // the first that came after it
  u32 flow;               // index in the batch
};

// Makes the records of one key, from its state as it stands.
struct RecordWriter {
  const RecordSettings& settings;
  const FlowWork& flow;
  u32 flow_index;
  const RecordedFlow& state;
  const FlowTraits& traits;
  Heap heap;
  List<DraftRecord> drafts;

  // `to_server` is the record's direction, which need not be the step's.
  BALEEN_HD BALEEN_OUTLINE void add(Event::Kind kind, const Step& step, const Stamp& stamp, bool to_server,
                                    u32 transaction, const Details& details, Anomaly anomaly = Anomaly::none) const {
    DraftRecord* draft = step.is_withheld ? nullptr : drafts.reserve(1);
    if (draft == nullptr) return;
    *draft = {Event::at(step, flow.ends(step), step.side == state.client_side), details, &step + 1, flow_index};
    Event& event = draft->event;
    const bool reversed = event.to_server != to_server;
    if (reversed) event.ends = event.ends.reversed();
    event.kind = kind;
    event.rule = static_cast<u32>(anomaly);
    event.stamp = stamp;
    event.to_server = to_server;
    event.transaction = transaction;
    event.protocol = state.protocol;
    add_link_addresses(step, reversed, draft->details);
  }

  BALEEN_HD BALEEN_OUTLINE void add_flow(const FlowEnd& end) const {
    DraftRecord* draft = drafts.reserve(1);
    auto* summary = heap.allocate<FlowSummary>(1);
    if (draft == nullptr || summary == nullptr) return;
    const u32 client = state.client_side;
    *summary = {
        {traits.sides[client], traits.sides[1 - client]}, state.transactions, flow.key->id, end.phase, end.reason};
    *draft = {{}, {}, flow.steps.data() + end.steps_before, flow_index};
    draft->details.set<FlowSummary>(Part::flow, {summary, 1});
    draft->details.facts.first_protocol = state.first_protocol;
    Event& event = draft->event;
    event.kind = Event::Kind::flow;
    event.place = EventPlace::of(end.clock, end.replaced_by, end.totals, EventPlace::Cause::flow_ended);
    event.stamp = {end.totals.latest_us};
    event.ends = flow.key->ends(end.client_is_lower == (client == 0));
    for (u32 i = 0; i < most_vlans; ++i) event.ends.vlans[i] = traits.vlans[i];
    event.ends.vlan_count = traits.vlan_count;
    event.totals = client == 0 ? end.totals : Event::with_sides_swapped(end.totals);
    event.protocol = state.protocol;
    event.is_icmp = !event.ends.has_ports && summary->sides[0].has_icmp;
    event.icmp = summary->sides[0].icmp;
  }

  // Those of the step's packet, or else the first of its flow.
  BALEEN_HD void add_link_addresses(const Step& step, bool reversed, Details& details) const {
    if (!settings.ethernet) return;
    const SideTraits& sender = traits.sides[step.side];
    if (step.packet != nullptr ? !LinkAddresses::are_in(*step.packet) : sender.address_count == 0) return;
    auto* link = heap.allocate<LinkAddresses>(1);
    if (link == nullptr) return;
    *link = step.packet != nullptr ? LinkAddresses::of(*step.packet)
                                   : LinkAddresses{sender.addresses[0], traits.sides[1 - step.side].addresses[0]};
    if (reversed) *link = link->reversed();
    details.set<LinkAddresses>(Part::ethernet, {link, 1});
  }
};

}  // namespace baleen
