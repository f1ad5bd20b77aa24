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
  Unit* units;  // null unless it was leapt over and awaits its walk; the rest is as it was before the run
  u32 flow;
  AppIdentity identity;
  StreamProgress progress;
};

// The walk through one flow's steps. Without dialogues it stops at the first step that needs one.
struct FlowParsing {
  static constexpr u32 steps_ahead = 2;
  WalkSettings settings;
  FlowBatch flows;
  ParseState state;
  Span<ParsedFlow> parsed;
  Span<ParsedRun> runs;
  Heap heap;
  List<Unit> units;

  // Gives the step before which it stopped. The progress is the caller's, since a team shares the result's.
  template <class Dialogues>
  BALEEN_HD u32 walk_stream(u32 index, u32 first, AppIdentity& identity, StreamProgress& progress, Team team,
                            Tally tally, Dialogues& dialogues) const {
    const FlowWork& flow = flows[index];
    UnitPlaces slots{units, flow.steps.size() - first, team};
    StreamWalk<Dialogues> walk{settings, flow, index, identity, progress, slots, tally, dialogues};
    RunRange ahead = flow.runs;
    for (u32 i = first, run_start = find_run(flow, first, ahead); i < flow.steps.size();) {
      if (i == run_start) {
        ParsedRun& run = runs[ahead.first++];
        run_start = find_run(flow, first, ahead);
        if (team.leads()) {
          run.flow = index;
          run.identity = identity;
          run.progress = progress;
        }
        team.meet();
        if (walk.leap(run.cuts)) {
          Unit* places = slots.split_off(flows.run_length, 1);
          if (team.leads()) run.units = places;
          i += flows.run_length;
          continue;
        }
        progress = run.progress;
      }
      const Step& step = take_step(flow, i);
      if (!step.is_tcp()) {
        slots.push({&step, index, Unit::Kind::packet, step.has_flow() ? identity.protocol : AppProtocol::unknown,
                    step.has_flow() ? identity.to_server(step.side) : step.side == 0});
      } else if (!walk.add(step)) {
        slots.end_steps(flow.steps.size() - i);
        return i;
      }
      slots.end_steps(1);
      ++i;
    }
    if (team.leads()) walk.keep_unfinished();
    return flow.steps.size();
  }

  template <class Dialogues>
  BALEEN_HD u32 walk_datagrams(u32 index, u32 first, AppIdentity& identity, Team team, Dialogues& dialogues) const {
    const FlowWork& flow = flows[index];
    UnitPlaces slots{units, flow.steps.size() - first, team};
    RunRange ahead = flow.runs;
    for (u32 i = first, run_start = find_run(flow, first, ahead); i < flow.steps.size();) {
      if (i == run_start) {
        ParsedRun& run = runs[ahead.first++];
        run_start = find_run(flow, first, ahead);
        if (!can_leap_datagrams(flow, identity, run.cuts)) continue;
        run.flow = index;
        run.identity = identity;
        run.units = slots.split_off(flows.run_length, most_units_of_datagram(identity));
        i += flows.run_length;
      } else if (add_datagram(settings, index, take_step(flow, i), identity, slots, dialogues)) {
        slots.end_steps(1);
        ++i;
      } else {
        slots.end_steps(flow.steps.size() - i);
        return i;
      }
    }
    return flow.steps.size();
  }

  // Whether no datagram of the run can change the identity, or is for a dialogue.
  BALEEN_HD bool can_leap_datagrams(const FlowWork& flow, const AppIdentity& identity, const RunCuts (&cuts)[2]) const {
    if (flow.key->protocol != ip_protocol::udp) return true;
    for (u32 side = 0; side < 2; ++side) {
      const bool is_probed = identity.protocol > AppProtocol::failed || identity.probe_failed[side];
      if (!cuts[side].places.empty() && !(is_probed && identity.revealed[side])) return false;
    }
    return !identity.has_dialogue() || !settings.proto.watched.has(identity.protocol);
  }

  // Outside a dialogue.
  BALEEN_HD static u32 most_units_of_datagram(const AppIdentity& identity) {
    return identity.protocol > AppProtocol::failed && !is_dialogue(identity.protocol) ? 2 : 1;
  }

  BALEEN_HD static const Step& take_step(const FlowWork& flow, u32 i) {
    if (i + steps_ahead < flow.steps.size()) prefetch(flow.steps[i + steps_ahead]);
    return flow.steps[i];
  }

  // Drops the runs that are empty or start before `first` from the range, and gives the step at which the next starts.
  BALEEN_HD u32 find_run(const FlowWork& flow, u32 first, RunRange& ahead) const {
    for (; !ahead.empty(); ++ahead.first) {
      const Span<const Step> run = flows.steady_runs[ahead.first];
      if (!run.empty() && run.data() >= flow.steps.data() + first)
        return static_cast<u32>(run.data() - flow.steps.data());
    }
    return max_u32;
  }

  // False if it needs a dialogue that is not there. It can then be added again.
  template <class Dialogues>
  BALEEN_HD static bool add_datagram(const WalkSettings& settings, u32 index, const Step& step, AppIdentity& identity,
                                     UnitPlaces& slots, Dialogues& dialogues) {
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
    const bool speaks = is_message && identity.has_dialogue() && settings.proto.watched.has(identity.protocol);
    if (speaks && !Dialogues::are_run) return false;
    Unit unit{&step, index, Unit::Kind::packet, identity.protocol, identity.to_server(step.side), packet.is_tunnel};
    unit.reveals_protocol = has_data && identity.reveal(step.side);
    if (unit.reveals_protocol && settings.proto.events.of_recognition)
      unit.misrecognition = misrecognition_of_datagram(settings.proto, identity, packet, step.side);
    slots.push(unit);
    unit.misrecognition = Anomaly::none;
    unit.kind = Unit::Kind::message;
    unit.stream = is_message ? packet.payload() : Bytes{};
    if constexpr (Dialogues::are_run) {
      if (speaks) dialogues.add_datagram(unit, identity, slots);
    }
    if (!is_message || is_dialogue(identity.protocol)) return true;
    unit.message = {packet.payload(), 0, step.totals.packets[0] + step.totals.packets[1] - 1, {}, dns::all_milestones};
    slots.push(unit);
    return true;
  }
};

}  // namespace baleen
