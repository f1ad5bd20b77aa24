#pragma once

#include "modules/detect/stream_walk.hpp"

namespace baleen {

struct ParseState {
  Span<AppIdentity> identities;
  Span<StreamProgress> streams;
};

// A flow's state after this batch, which takes effect only on commit.
struct ParsedFlow {
  AppIdentity identity;
  StreamProgress* stream = nullptr;
};

struct ParseFlows {
  static constexpr const char* name = "parse";
  static constexpr bool diverges = true;
  static constexpr u32 steps_ahead = 2;
  WalkSettings settings;
  FlowBatch flows;
  ParseState state;
  Span<ParsedFlow> parsed;
  Heap heap;
  List<Unit> units;
  Tally tally;

  BALEEN_HD void operator()(u32 index) const {
    const FlowWork& flow = flows[index];
    ParsedFlow result;
    if (flow.was_live) result.identity = state.identities[flow.flow];
    UnitSlots slots{units, flow.steps.size()};
    const auto for_each_step = [&](const auto& add) {
      for (u32 i = 0; i < flow.steps.size(); ++i) {
        if (i + steps_ahead < flow.steps.size()) prefetch(flow.steps[i + steps_ahead]);
        add(flow.steps[i]);
        slots.end_step();
      }
    };
    if (flow.streams == nullptr) {
      for_each_step([&](const Step& step) { add_datagram(index, step, result.identity, slots); });
    } else {
      result.stream = heap.allocate<StreamProgress>(1);
      if (result.stream == nullptr) return;
      StreamProgress progress = flow.was_live ? state.streams[flow.flow] : StreamProgress{};
      StreamWalk walk{settings, flow, index, result.identity, progress, slots, tally};
      for_each_step([&](const Step& step) {
        step.is_tcp() ? walk.add(step) : add_datagram(index, step, result.identity, slots);
      });
      walk.keep_unfinished();
      *result.stream = progress;
    }
    parsed[index] = result;
  }

  BALEEN_HD void add_datagram(u32 index, const Step& step, AppIdentity& identity, UnitSlots& slots) const {
    const Packet& packet = *step.packet;
    const bool has_data = packet.layer == Layer::udp && packet.payload_size > 0;
    if (step.starts_flow || !step.has_flow()) identity = {};
    if (has_data && identity.protocol <= AppProtocol::failed && !identity.probe_failed[step.side]) {
      const Recognition found = recognise_datagram(settings.proto, packet.ends, packet.payload(), step.side == 0);
      identity.protocol = found.protocol;
      identity.reversed = found.reversed && step.starts_flow;
      identity.probe_failed[step.side] = found.protocol == AppProtocol::failed;
    }
    const bool is_message = has_data && identity.protocol > AppProtocol::failed;
    Unit unit{&step, index, Unit::Kind::packet, identity.protocol, identity.to_server(step.side)};
    slots.push(unit);
    if (!is_message) return;
    unit.kind = Unit::Kind::message;
    unit.stream = packet.payload();
    unit.message = {packet.payload(), 0, step.totals.packets[0] + step.totals.packets[1] - 1, {}, dns::all_milestones};
    slots.push(unit);
  }
};

struct CommitParsing {
  static constexpr const char* name = "parse: commit";
  FlowBatch flows;
  Span<const ParsedFlow> parsed;
  ParseState state;

  BALEEN_HD void operator()(u32 index) const {
    const FlowId id = flows[index].flow;
    if (id == no_flow) return;
    state.identities[id] = parsed[index].identity;
    if (parsed[index].stream != nullptr) state.streams[id] = *parsed[index].stream;
  }
};

}  // namespace baleen
