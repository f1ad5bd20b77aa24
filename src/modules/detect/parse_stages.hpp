#pragma once

#include "modules/detect/flow_parsing.hpp"

namespace baleen {

// A flow that has been walked up to a step.
struct HandedFlow {
  u32 flow;
  u32 step;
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
  static constexpr u32 not_handed = max_u32;
  FlowParsing parsing;
  List<HandedFlow> dialogues;
  Tally tally;

  void warm(u32 index) const {
    if (const FlowWork& flow = parsing.flows[index]; flow.was_live && flow.streams != nullptr)
      prefetch(parsing.state.streams[flow.flow]);
  }

  // All members walk the flow alike, and share the search through each head of a message.
  BALEEN_HD bool deserves_team(u32 index) const {
    return parsing.flows[index].steps.size() >= 64 && parsing.flows[index].streams != nullptr;
  }

  BALEEN_HD void operator()(u32 index, Team team) const { walk(index, team); }

  // Gives the leader the step from which a dialogue has to go on, or else `not_handed`.
  BALEEN_HD u32 walk(u32 index, Team team) const {
    const FlowWork& flow = parsing.flows[index];
    ParsedFlow result;
    if (flow.was_live) result.identity = parsing.state.identities[flow.flow];
    NoDialogue none;
    u32 walked = 0;
    if (flow.streams == nullptr) {
      walked = parsing.walk_datagrams(index, 0, result.identity, team, none);
    } else {
      result.stream = team.once([&] { return parsing.heap.allocate<StreamProgress>(1); });
      if (result.stream == nullptr) return not_handed;
      StreamProgress progress = flow.was_live ? parsing.state.streams[flow.flow] : StreamProgress{};
      walked = parsing.walk_stream(index, 0, result.identity, progress, team, tally, none);
      if (!team.leads()) return not_handed;
      *result.stream = progress;
    }
    parsing.parsed[index] = result;
    // The streams of a dialogue have to keep its bodies, even if the slice has brought nothing for its parser.
    if (walked == flow.steps.size() && (flow.streams == nullptr || !result.identity.has_dialogue())) return not_handed;
    dialogues.push({index, walked});
    return walked;
  }
};

struct ParseRuns {
  static constexpr const char* name = "parse: runs";
  static constexpr bool diverges = true;
  WalkSettings settings;
  FlowBatch flows;
  Span<ParsedRun> runs;
  Tally tally;

  BALEEN_HD void operator()(u32 index) const {
    if (runs[index].units == nullptr) return;
    ParsedRun run = runs[index];
    runs[index].units = nullptr;
    NoDialogue none;
    const Span<const Step> steps = flows.steady_runs[index];
    const bool has_streams = flows[run.flow].streams != nullptr;
    const u32 for_each = has_streams ? 1 : FlowParsing::most_units_of_datagram(run.identity);
    UnitPlaces slots{{run.units, for_each * steps.size()}, steps.size()};
    StreamWalk<NoDialogue> walk{settings, flows[run.flow], run.flow, run.identity, run.progress, slots, tally, none};
    for (u32 i = 0; i < steps.size(); ++i, slots.end_steps(1)) {
      if (i + FlowParsing::steps_ahead < steps.size()) prefetch(steps[i + FlowParsing::steps_ahead]);
      if (has_streams) {
        walk.add_leapt(steps[i]);
      } else {
        FlowParsing::add_datagram(settings, run.flow, steps[i], run.identity, slots, none);
      }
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
