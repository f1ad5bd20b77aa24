#pragma once

#include "base/search.hpp"
#include "decode/icmp_quote.hpp"
#include "exec/stage.hpp"
#include "modules/chain/passage.hpp"

// What joins a chain to the rest of the lane: frames to passages, passages to flows, and flows to detection.
namespace baleen::chain {

struct BeginPassages {
  static constexpr const char* name = "chain: begin";
  Span<const Packet* const> frames;
  u32 lane;
  u32 lanes;
  Span<Passage> passages;
  Span<u64> numbers;

  BALEEN_HD void operator()(u32 i) const {
    const Packet& packet = *frames[i];
    passages[i] = {&packet, i, 0, 0, 0, packet.is_wrapped() && owning_lane(packet, lanes) != lane};
    numbers[i] = packet.number;
  }
};

// Marks what the leading modules have left for the flows.
struct CountSurvivors {
  static constexpr const char* name = "chain: survivors";
  Span<const Passage> passages;
  Span<u32> ends;
  u32* has_wrapped;

  BALEEN_HD void operator()(u32 i) const {
    const Passage& passage = passages[i];
    const bool is_wrapped = passage.packet->is_wrapped();
    const bool is_for_all_lanes = is_wrapped && !passage.packet->is_unshared;
    ends[i] = passage.position != Passage::gone && (is_for_all_lanes || !passage.is_foreign) ? 1 : 0;
    if (ends[i] != 0 && is_wrapped) fetch_or(has_wrapped, 1);
  }
};

struct ListSurvivors {
  static constexpr const char* name = "chain: survivors";
  Span<const Passage> passages;
  Span<const u32> ends;
  Span<const Packet*> survivors;

  BALEEN_HD void operator()(u32 i) const {
    if (ends[i] != (i == 0 ? 0 : ends[i - 1])) survivors[ends[i] - 1] = passages[i].packet;
  }
};

struct CountSteps {
  static constexpr const char* name = "chain: link";
  FlowBatch flows;
  Span<u32> counts;

  BALEEN_HD void operator()(u32 i) const { counts[i] = flows[i].steps.size(); }
};

// A packet that was not captured as such gets a passage of its own, which starts as its frame's stands.
struct LinkSteps {
  static constexpr const char* name = "chain: link";
  static constexpr bool diverges = true;
  RoutedFlows routed;
  Span<const u64> numbers;
  Span<Passage> passages;
  List<Passage> more;  // the room after the frames'

  BALEEN_HD bool deserves_team(u32 flow) const { return routed.flows[flow].steps.size() >= 16; }

  BALEEN_HD void operator()(u32 flow, Team team) const {
    const Span<const Step> steps = routed.flows[flow].steps;
    const Span<u32> links = routed.passages_of(flow);
    for (u32 i = team.rank; i < steps.size(); i += team.size)
      links[i] = steps[i].packet == nullptr ? RoutedFlows::no_passage : passage_of(*steps[i].packet);
  }

  BALEEN_HD u32 passage_of(const Packet& packet) const {
    const u32 frame = partition_point(numbers, [&](u64 number) { return number < packet.number; });
    if (!packet.rebuilt && packet.ends.depth == 0) return frame;
    Passage* own = more.reserve(1);
    *own = {&packet, frame, 0, passages[frame].class_key, passages[frame].position};
    return static_cast<u32>(own - passages.data());
  }
};

// Detection's place in the chain. A flow's end is withheld if its last packet was.
struct WithholdSteps {
  static constexpr const char* name = "chain: withhold";
  static constexpr bool diverges = true;
  Turn turn;

  BALEEN_HD bool deserves_team(u32 flow) const { return turn.routed.flows[flow].steps.size() >= 16; }

  BALEEN_HD void operator()(u32 index, Team team) const {
    const FlowWork& flow = turn.routed.flows[index];
    for (u32 i = team.rank; i < flow.steps.size(); i += team.size)
      const_cast<Step&>(flow.steps[i]).is_withheld = is_withheld(index, i + 1);
    if (team.leads()) turn.updated[index] = is_withheld(index, flow.steps.size()) ? 1 : 0;
  }

  // Of the last packet before a step. At most two ends lie between.
  BALEEN_HD bool is_withheld(u32 index, u32 step) const {
    const Span<const u32> passages = turn.routed.passages_of(index);
    while (step-- > 0) {
      if (passages[step] != RoutedFlows::no_passage)
        return !turn.seat.is_next_for(turn.effects.passages[passages[step]]);
    }
    const FlowWork& flow = turn.routed.flows[index];
    return flow.was_live && turn.lasting[flow.flow] != 0;
  }
};

struct CommitFlowMemory {
  static constexpr const char* name = "chain: commit";
  FlowBatch flows;
  u32 size;  // for each flow
  const u8* updated;
  u8* lasting;

  BALEEN_HD void operator()(u32 i) const {
    const FlowId id = flows[i].flow;
    if (id != no_flow) Team{}.copy(lasting + u64{id} * size, {updated + u64{i} * size, size});
  }
};

}  // namespace baleen::chain
