#pragma once

#include "flow/flow_walk.hpp"

namespace baleen {

struct FlowState {
  Span<const FlowKey> keys;
  Span<u32> deadlines;
  Span<FlowRecord> records;
  Span<TcpRecord> tcp_records;
};

// The grouped packets, cut into runs of one length whatever their flows.
struct Runs {
  u32 length = 0;
  Span<RunSummary> summaries;
  Span<Leap> leaps;
  Span<Span<const Step>> steps;  // of each run that was leapt over; empty for the others

  // The runs that lie wholly within a group's packets.
  BALEEN_HD RunRange within(const Groups& groups, u32 group) const {
    if (summaries.empty()) return {};
    const u32 first = (groups.starts[group] + length - 1) / length;
    return {first, greater(first, groups.starts[group + 1] / length)};
  }
};

struct SummariseRuns {
  static constexpr const char* name = "track: sum up runs";
  static constexpr bool diverges = true;
  static constexpr u32 packets_ahead = 4;
  FlowSettings settings;
  Groups groups;
  Runs runs;

  BALEEN_HD void operator()(u32 run) const {
    const Span<const u64> origins = groups.origins.slice(run * runs.length, runs.length);
    const Span<const Packet* const> packets = groups.packets.slice(run * runs.length, runs.length);
    RunSummary summary;
    summary.steady = origins[0] >> 32 == origins.back() >> 32;
    for (u32 i = 0; summary.steady && i < packets.size(); ++i) {
      if (i + packets_ahead < packets.size()) prefetch(*packets[i + packets_ahead]);
      summary.steady = summary.add(*packets[i], settings);
    }
    runs.summaries[run] = summary;
    runs.steps[run] = {};
  }
};

// A group with no packets is a flow to be ended.
struct TrackFlows {
  static constexpr const char* name = "track";
  static constexpr bool diverges = true;
  static constexpr u32 packets_ahead = 2;
  FlowSettings settings;
  Groups groups;
  Runs runs;
  FlowState state;
  Assembly assembly;
  Span<FlowWork> work;
  Span<TrackedFlow> tracked;
  Tally tally;
  bool lists_ends;
  EndReason reason;  // for a group with no packets

  void warm(u32 group) const {
    const FlowId id = groups.flows[group];
    if (id == no_flow) return;
    prefetch(state.keys[id]);
    prefetch(state.deadlines[id]);
    prefetch(state.records[id]);
    const Span<const Packet* const> packets = groups.packets_of(group);
    if (packets.empty() || packets[0]->layer != Layer::tcp) return;
    prefetch(state.tcp_records[id]);
    prefetch(assembly.carries[2 * id]);
  }

  BALEEN_HD void operator()(u32 group) const {
    const FlowId id = groups.flows[group];
    const Span<const Packet* const> packets = groups.packets_of(group);
    if (id == no_flow) return track_flowless(group, *packets[0]);

    TrackedFlow flow;
    flow.deadline = state.deadlines[id];
    FlowWork result{id, flow.deadline != no_deadline, &state.keys[id]};
    if (result.was_live) flow.record = state.records[id];
    const bool is_tcp = result.key->protocol == ip_protocol::tcp;
    Step* steps = assembly.heap.allocate<Step>(is_tcp ? most_tcp_steps(packets) : packets.size());
    if (steps == nullptr) return;

    TcpStreams tcp{settings, tally, is_tcp ? settings.depth_between(result.key->ports) : 0};
    if (is_tcp) {
      result.streams = tcp.open(assembly, id, result.was_live ? state.tcp_records[id] : TcpRecord{}, packets.size());
      flow.tcp = assembly.heap.allocate<TcpRecord>(1);
      if (result.streams == nullptr || flow.tcp == nullptr) return;
    }
    FlowWalk walk{settings, tally, is_tcp ? &tcp : nullptr, flow, steps};
    if (lists_ends) walk.list_ends(assembly.heap);
    result.runs = runs.within(groups, group);
    u32 run = result.runs.first;
    u32 run_start = result.runs.empty() ? max_u32 : run * runs.length - groups.starts[group];
    for (u32 i = 0; i < packets.size();) {
      if (i == run_start) {
        const bool leapt = leap(walk, run);
        run_start = ++run < result.runs.end ? i + runs.length : max_u32;
        if (leapt) i += runs.length;
        continue;
      }
      if (i + packets_ahead < packets.size()) prefetch(*packets[i + packets_ahead]);
      walk.add(*packets[i++]);
    }
    if (packets.empty()) walk.end(flow.deadline, nullptr, reason);
    if (is_tcp) *flow.tcp = tcp.close(assembly.heap, walk.flow().deadline != no_deadline);
    result.steps = walk.steps();
    result.first_end = walk.first_end();
    work[group] = result;
    tracked[group] = walk.flow();
  }

  BALEEN_HD bool leap(FlowWalk& walk, u32 run) const {
    if (run + 1 < runs.summaries.size()) prefetch(runs.summaries[run + 1]);
    if (!walk.leap(runs.summaries[run], runs.leaps[run])) return false;
    runs.steps[run] = {runs.leaps[run].steps, runs.length};
    return true;
  }

  // Any packet may be preceded by the two end steps of the flow before it.
  BALEEN_HD static u32 most_tcp_steps(Span<const Packet* const> packets) { return greater(3 * packets.size(), 2U); }

  BALEEN_HD void track_flowless(u32 group, const Packet& packet) const {
    Step* step = assembly.heap.allocate<Step>(1);
    if (step == nullptr) return;
    *step = {&packet};
    step->clock = packet.clock;
    work[group] = {no_flow, false, nullptr, {step, 1}};
  }
};

struct TrackRuns {
  static constexpr const char* name = "track: runs";
  static constexpr bool diverges = true;
  FlowSettings settings;
  Groups groups;
  Runs runs;
  Tally tally;

  BALEEN_HD void operator()(u32 run) const {
    if (runs.steps[run].empty()) return;
    const Span<const Packet* const> packets = groups.packets.slice(run * runs.length, runs.length);
    const Leap& leap = runs.leaps[run];
    const bool is_tcp = runs.summaries[run].layer == Layer::tcp;
    TcpStreams tcp = is_tcp ? TcpStreams{settings, tally, leap.tcp} : TcpStreams{settings, tally, 0};
    FlowWalk walk{settings, tally, is_tcp ? &tcp : nullptr, leap.flow, leap.steps};
    for (u32 i = 0; i < packets.size(); ++i) {
      if (i + TrackFlows::packets_ahead < packets.size()) prefetch(*packets[i + TrackFlows::packets_ahead]);
      walk.add(*packets[i]);
    }
    assert(walk.steps().size() == runs.length);
    if (is_tcp) tcp.close_part();
  }
};

struct CommitFlows {
  static constexpr const char* name = "track: commit";
  Span<const FlowId> flows;
  Span<const TrackedFlow> tracked;
  FlowState state;

  BALEEN_HD void operator()(u32 group) const {
    const FlowId id = flows[group];
    if (id == no_flow) return;
    state.deadlines[id] = tracked[group].deadline;
    state.records[id] = tracked[group].record;
    if (tracked[group].tcp != nullptr) state.tcp_records[id] = *tracked[group].tcp;
  }
};

// Only TCP flows can have anything left to inspect, so the others end here without a step.
struct ExpireStreamless {
  static constexpr const char* name = "flows: expire";
  FlowState state;
  u32 cutoff;

  BALEEN_HD void operator()(FlowId flow) const {
    const u32 deadline = state.deadlines[flow];
    if (deadline != no_deadline && deadline <= cutoff && state.keys[flow].protocol != ip_protocol::tcp)
      state.deadlines[flow] = no_deadline;
  }
};

}  // namespace baleen
