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

// A steady run, which the flow's thread may leap over and leave to another.
struct ParsedRun {
  RunCuts cuts[2];
  Unit* units;  // null unless it was leapt over; the rest is as it was before the run
  u32 flow;
  AppIdentity identity;
  StreamProgress progress;
};

// An item is one side of a run.
struct FindRunCuts {
  static constexpr const char* name = "parse: sum up runs";
  static constexpr bool diverges = true;
  WalkSettings settings;
  FlowBatch flows;
  Span<RunCuts::Place> places;
  Span<ParsedRun> runs;

  BALEEN_HD void operator()(u32 i) const {
    const auto side = static_cast<u8>(i % 2);
    runs[i / 2].cuts[side] = RunCuts::find(flows.steady_runs[i / 2], side, settings.least_chunk(side == 0),
                                           places.slice(i * flows.run_length, flows.run_length));
    if (side == 0) runs[i / 2].units = nullptr;
  }
};

struct ParseFlows {
  static constexpr const char* name = "parse";
  static constexpr bool diverges = true;
  static constexpr u32 steps_ahead = 2;
  WalkSettings settings;
  FlowBatch flows;
  ParseState state;
  Span<ParsedFlow> parsed;
  Span<ParsedRun> runs;
  Heap heap;
  List<Unit> units;
  Tally tally;

  void warm(u32 index) const {
    if (const FlowWork& flow = flows[index]; flow.was_live && flow.streams != nullptr)
      prefetch(state.streams[flow.flow]);
  }

  // All members walk the flow alike, and share the search through each head of a message.
  BALEEN_HD bool deserves_team(u32 index) const {
    return flows[index].steps.size() >= 64 && flows[index].streams != nullptr;
  }

  BALEEN_HD void operator()(u32 index, Team team) const {
    const FlowWork& flow = flows[index];
    ParsedFlow result;
    if (flow.was_live) result.identity = state.identities[flow.flow];
    UnitPlaces slots{units, flow.steps.size(), team};
    const auto take_step = [&](u32 i) -> const Step& {
      if (i + steps_ahead < flow.steps.size()) prefetch(flow.steps[i + steps_ahead]);
      return flow.steps[i];
    };
    if (flow.streams == nullptr) {
      for (u32 i = 0; i < flow.steps.size(); ++i, slots.end_steps(1))
        add_datagram(index, take_step(i), result.identity, slots);
    } else {
      result.stream = team.once([&] { return heap.allocate<StreamProgress>(1); });
      if (result.stream == nullptr) return;
      StreamProgress progress = flow.was_live ? state.streams[flow.flow] : StreamProgress{};
      StreamWalk walk{settings, flow, index, result.identity, progress, slots, tally};
      RunRange ahead = flow.runs;
      for (u32 i = 0, run_start = find_run(flow, ahead); i < flow.steps.size();) {
        if (i == run_start) {
          ParsedRun& run = runs[ahead.first++];
          run_start = find_run(flow, ahead);
          if (team.leads()) {
            run.flow = index;
            run.identity = result.identity;
            run.progress = progress;
          }
          team.meet();
          if (walk.leap(run.cuts)) {
            Unit* places = slots.split_off(flows.run_length);
            if (team.leads()) run.units = places;
            i += flows.run_length;
            continue;
          }
          progress = run.progress;
        }
        const Step& step = take_step(i++);
        step.is_tcp() ? walk.add(step) : add_datagram(index, step, result.identity, slots);
        slots.end_steps(1);
      }
      if (!team.leads()) return;
      walk.keep_unfinished();
      *result.stream = progress;
    }
    parsed[index] = result;
  }

  // Drops the empty runs from the front of the range, and gives the step at which the next starts.
  BALEEN_HD u32 find_run(const FlowWork& flow, RunRange& ahead) const {
    while (!ahead.empty() && flows.steady_runs[ahead.first].empty()) ++ahead.first;
    return ahead.empty() ? max_u32 : static_cast<u32>(flows.steady_runs[ahead.first].data() - flow.steps.data());
  }

  BALEEN_HD void add_datagram(u32 index, const Step& step, AppIdentity& identity, UnitPlaces& slots) const {
    const Packet& packet = *step.packet;
    const bool has_data = packet.layer == Layer::udp && packet.payload_size > 0;
    if (step.starts_flow || !step.has_flow()) identity = {};
    if (has_data && identity.protocol <= AppProtocol::failed && !identity.probe_failed[step.side]) {
      const Recognition found = recognise_datagram(settings.proto, packet.ends, packet.payload(), step.side == 0);
      identity.protocol = found.protocol;
      identity.reversed = found.reversed && step.starts_flow;
      identity.probe_failed[step.side] = found.protocol == AppProtocol::failed;
    }
    const bool is_message = has_data && !packet.is_tunnel && identity.protocol > AppProtocol::failed;
    Unit unit{&step, index, Unit::Kind::packet, identity.protocol, identity.to_server(step.side), packet.is_tunnel};
    unit.reveals_protocol = has_data && identity.reveal(step.side);
    slots.push(unit);
    if (!is_message) return;
    unit.kind = Unit::Kind::message;
    unit.stream = packet.payload();
    unit.message = {packet.payload(), 0, step.totals.packets[0] + step.totals.packets[1] - 1, {}, dns::all_milestones};
    slots.push(unit);
  }
};

struct ParseRuns {
  static constexpr const char* name = "parse: runs";
  static constexpr bool diverges = true;
  WalkSettings settings;
  FlowBatch flows;
  Span<const ParsedRun> runs;
  Tally tally;

  BALEEN_HD void operator()(u32 index) const {
    if (runs[index].units == nullptr) return;
    ParsedRun run = runs[index];
    const Span<const Step> steps = flows.steady_runs[index];
    UnitPlaces slots{{run.units, steps.size()}};
    StreamWalk walk{settings, flows[run.flow], run.flow, run.identity, run.progress, slots, tally};
    for (u32 i = 0; i < steps.size(); ++i, slots.end_steps(1)) {
      if (i + ParseFlows::steps_ahead < steps.size()) prefetch(steps[i + ParseFlows::steps_ahead]);
      walk.add_leapt(steps[i]);
    }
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
