#pragma once

#include "flow/assembler.hpp"
#include "modules/detect/flow_dialogue.hpp"
#include "modules/detect/parse_stages.hpp"

namespace baleen {

// Walks on through the flows that ParseFlows left. It is a stage apart so that its parsers cost that one no registers.
// Where flows are few it does the work of both, so that no dialogue waits for the longest of the other flows.
struct ParseDialogues {
  static constexpr const char* name = "parse: dialogues";
  static constexpr bool diverges = true;
  ParseFlows plain;
  Span<const HandedFlow> handed;  // empty if the items are all flows
  Memos memos;
  Span<Bytes> fresh_memos;  // by flow
  List<Expectation> announced;
  Expectations expected;

  BALEEN_HD bool deserves_team(u32 i) const {
    constexpr u32 many_bytes = 4 * kib;
    const Stream* streams = plain.parsing.flows[handed.empty() ? i : handed[i].flow].streams;
    if (streams == nullptr) return false;
    return (handed.empty() && plain.deserves_team(i)) ||
           streams[0].end - streams[0].begin + streams[1].end - streams[1].begin >= many_bytes;
  }

  BALEEN_HD void operator()(u32 i, Team team) const {
    HandedFlow own{i, ParseFlows::not_handed};
    if (!handed.empty()) {
      own = handed[i];
    } else if (const bool shares = plain.deserves_team(i); shares || team.leads()) {
      own.step = plain.walk(i, shares ? team : Team{});
    }
    const Helpers helpers{team};
    if (!team.leads()) return helpers.serve();
    if (own.step != ParseFlows::not_handed) walk(own.flow, own.step, helpers);
    helpers.dismiss();
  }

  BALEEN_HD void walk(u32 index, u32 first, Helpers helpers) const {
    const FlowParsing& parsing = plain.parsing;
    const Tally tally = plain.tally;
    const FlowWork& flow = parsing.flows[index];
    ParsedFlow& result = parsing.parsed[index];
    AppIdentity identity = result.identity;
    FlowDialogue dialogue{
        parsing.settings.proto, flow, memos.of(flow.flow), parsing.heap, announced, expected, tally, helpers};
    if (flow.streams == nullptr) {
      parsing.walk_datagrams(index, first, identity, {}, dialogue);
    } else {
      StreamProgress progress = *result.stream;
      parsing.walk_stream(index, first, identity, progress, {}, tally, dialogue);
      *result.stream = progress;
    }
    result.identity = identity;
    fresh_memos[index] = dialogue.leave(identity);
  }
};

// Takes each flow that may have been announced back to where the slice found it, to be walked with that knowledge.
struct RewindExpected {
  static constexpr const char* name = "parse: find announced flows";
  FlowParsing parsing;
  Expectations expected;
  List<HandedFlow> rewound;
  Span<u8> is_rewound;  // by flow
  u64* clock;
  u32 given_up;  // announcements, for lack of room
  Tally tally;

  BALEEN_HD void operator()(u32 index) const {
    const FlowWork& flow = parsing.flows[index];
    if (index == 0) {
      *clock = flow.steps.empty()
                   ? 0
                   : parsing.settings.moment(flow.steps.back().totals.first_packet, flow.steps.back().clock);
      tally.add(Counter::dialogue_crowded, given_up);
    }
    is_rewound[index] = flow.streams != nullptr && may_be_expected(flow) ? 1 : 0;
    if (is_rewound[index] == 0) return;
    ParsedFlow& result = parsing.parsed[index];
    result.identity = flow.was_live ? parsing.state.identities[flow.flow] : AppIdentity{};
    *result.stream = flow.was_live ? parsing.state.streams[flow.flow] : StreamProgress{};
    rewound.push({index, 0});
  }

  BALEEN_HD bool may_be_expected(const FlowWork& flow) const {
    if (expected.find(*flow.key, [](const Expectation& /*any*/) { return true; }) == nullptr) return false;
    if (!flow.was_live || parsing.state.identities[flow.flow].protocol == AppProtocol::unknown) return true;
    for (const Step& step : flow.steps) {
      if (step.starts_flow) return true;
    }
    return false;
  }
};

struct VoidRewoundUnits {
  static constexpr const char* name = "parse: void units";
  Span<Unit> units;
  Span<const u8> is_rewound;

  BALEEN_HD void operator()(u32 index) const {
    if (is_rewound[units[index].flow] != 0) units[index].kind = Unit::Kind::unused;
  }
};

// A flow that was both handed on and rewound is listed as the latter.
struct ListMemos {
  static constexpr const char* name = "parse: list memos";
  FlowBatch flows;
  Span<const HandedFlow> handed;
  Span<const HandedFlow> rewound;
  Span<const u8> is_rewound;
  Span<const Bytes> fresh_memos;
  List<Stream> memos;

  BALEEN_HD void operator()(u32 i) const {
    const u32 index = (i < handed.size() ? handed[i] : rewound[i - handed.size()]).flow;
    if (i < handed.size() && !rewound.empty() && is_rewound[index] != 0) return;
    memos.push(Memos::to_keep(flows[index].flow, fresh_memos[index]));
  }
};

}  // namespace baleen
