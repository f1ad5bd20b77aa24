#pragma once

#include "baleen/packet.hpp"

// The stages that call a module's hooks.
namespace baleen::chain {

template <class M>
concept HasFlow = requires { typename M::Flow; };

// A hook that is there but takes other arguments then fails to compile, and is not passed over.
// clang-format off
template <class M> concept HasEthernetHook = requires { &M::on_ethernet; };
template <class M> concept HasIpHook = requires { &M::on_ip; };
template <class M> concept HasUdpHook = requires { &M::on_udp; };
template <class M> concept HasTcpHook = requires { &M::on_tcp; };
template <class M> concept HasStreamHook = requires { &M::on_stream; };
template <class M> concept HasFlowEndHook = requires { &M::on_flow_end; };
template <class M> concept Settles = requires { &M::is_settled; };
// clang-format on

template <class M>
concept FollowsFlows = HasFlow<M> || HasStreamHook<M> || HasFlowEndHook<M>;

struct NoFlow {};

template <class M>
struct FlowOf {
  using Type = NoFlow;
};
template <HasFlow M>
struct FlowOf<M> {
  using Type = typename M::Flow;
};

// A hook may leave its Flow out, and may return a class key.
template <class M, class Hook, class Subject, class Flow>
BALEEN_HD void call_hook(const M& module, Hook hook, Visit::Occasion& at, Subject& subject,
                         [[maybe_unused]] Flow& flow) {
  if (at.is_dropped) return;
  const auto call = [&] {
    if constexpr (std::is_invocable_v<Hook, const M&, Subject&>) {
      return hook(module, subject);
    } else {
      return hook(module, subject, flow);
    }
  };
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
  } else if (const auto key = static_cast<u32>(call()); at.passage != nullptr) {
    at.passage->class_key = key;
  }
}

// Device code cannot take the address of a member function, so each hook gets a type that calls it.
#define BALEEN_HOOK_CALLER(Caller, hook)                                                                               \
  struct Caller {                                                                                                      \
    template <class M, class... Arguments>                                                                             \
    BALEEN_HD auto operator()(const M& module, Arguments&... arguments) const -> decltype(module.hook(arguments...)) { \
      return module.hook(arguments...);                                                                                \
    }                                                                                                                  \
  }
BALEEN_HOOK_CALLER(EthernetHook, on_ethernet);
BALEEN_HOOK_CALLER(IpHook, on_ip);
BALEEN_HOOK_CALLER(UdpHook, on_udp);
BALEEN_HOOK_CALLER(TcpHook, on_tcp);
BALEEN_HOOK_CALLER(StreamHook, on_stream);
BALEEN_HOOK_CALLER(FlowEndHook, on_flow_end);
#undef BALEEN_HOOK_CALLER

// Each hook sees the packet as the one before has left it.
template <class M, class Flow>
BALEEN_HD void visit_packet([[maybe_unused]] const M& module, Visit::Occasion& at, [[maybe_unused]] Flow& flow) {
  at.passage->position = at.turn.seat.position + 1;
  [[maybe_unused]] PacketVisit packet{at};
  if constexpr (HasEthernetHook<M>) {
    if (!packet.decoded().rebuilt && packet.ends().depth == 0) call_hook(module, EthernetHook{}, at, packet, flow);
  }
  if constexpr (HasIpHook<M>) {
    if (packet.decoded().layer != Layer::link) call_hook(module, IpHook{}, at, packet, flow);
  }
  if constexpr (HasUdpHook<M>) {
    if (packet.decoded().layer == Layer::udp) call_hook(module, UdpHook{}, at, packet, flow);
  }
  if constexpr (HasTcpHook<M>) {
    if (packet.decoded().layer == Layer::tcp) call_hook(module, TcpHook{}, at, packet, flow);
  }
}

template <class M>
struct VisitFrames {
  static constexpr const char* name = M::name;
  M module;
  Turn turn;

  BALEEN_HD void operator()(u32 rank) const {
    Passage& passage = turn.effects.passages[turn.item(rank)];
    if (!turn.seat.is_next_for(passage) || (passage.is_foreign && !turn.seat.is_leading)) return;
    const FlowTotals no_flow_totals;
    const Packet* packet = passage.packet;
    Visit::Occasion at{turn, &passage, no_flow_totals, nullptr,
                       EventPlace::of(packet->clock, packet, no_flow_totals, EventPlace::Cause::packet)};
    at.is_repeat = passage.is_foreign;
    NoFlow flow;
    visit_packet(module, at, flow);
  }
};

// How far a module has been shown one direction of a key's streams.
struct StreamReach {
  u64 position = 0;
  u64 offset = 0;  // in the flow at hand
  bool follows_gap = false;
};

template <class M>
struct FlowMemory {
  typename FlowOf<M>::Type flow{};
  std::conditional_t<HasStreamHook<M>, StreamReach, NoFlow> streams[2] = {};
  bool was_seen = false;
  bool saw_last_packet = false;  // and so gets what the streams release at the end
  BALEEN_FILL_TO(u64);
};

// One thread takes a flow's packets in order.
template <class M>
struct VisitFlows {
  static constexpr const char* name = M::name;
  static constexpr bool diverges = true;
  using Memory = FlowMemory<M>;
  M module;
  Turn turn;

  BALEEN_HD void operator()(u32 rank) const {
    Walk walk = walk_through(turn.item(rank));
    while (take_step(walk)) {
    }
    result_of(walk) = walk.memory;
  }

  struct Walk {
    u32 index;
    const FlowWork& flow;
    Span<const u32> passages;
    const FlowEnd* end;  // the next
    u32 step;
    Memory memory;
  };

  BALEEN_HD Walk walk_through(u32 index) const {
    const FlowWork& flow = turn.routed.flows[index];
    return {index,          flow, turn.routed.passages_of(index),
            flow.first_end, 0,    flow.was_live ? reinterpret_cast<const Memory*>(turn.lasting)[flow.flow] : Memory{}};
  }

  BALEEN_HD Memory& result_of(const Walk& walk) const { return reinterpret_cast<Memory*>(turn.updated)[walk.index]; }

  // With the ends before it. False if there were only those.
  BALEEN_HD bool take_step(Walk& walk) const {
    const u32 i = walk.step;
    for (; walk.end != nullptr && walk.end->steps_before == i; walk.end = walk.end->next)
      visit_end(walk.flow, *walk.end, walk.memory);
    if (i == walk.flow.steps.size()) return false;
    ask_ahead(walk.flow.steps.from(i), walk.passages.from(i));
    visit_step(walk.flow, walk.flow.steps[i], walk.passages[i], walk.memory);
    ++walk.step;
    return true;
  }

  // A step leads to its passage and to its packet, and each would cost the walk a miss of the cache.
  BALEEN_HD void ask_ahead(Span<const Step> steps, Span<const u32> passages) const {
    constexpr u32 ahead = 2;
    if (steps.size() > 2 * ahead) prefetch(steps[2 * ahead]);
    if (steps.size() <= ahead || steps[ahead].packet == nullptr) return;
    prefetch(*steps[ahead].packet);
    prefetch(turn.effects.passages[passages[ahead]]);
  }

  BALEEN_HD void visit_step(const FlowWork& flow, const Step& step, u32 passage_index, Memory& memory) const {
    if (step.starts_flow) start_flow(memory);
    Passage* passage = step.packet != nullptr ? &turn.effects.passages[passage_index] : nullptr;
    const bool reaches = passage != nullptr ? turn.seat.is_next_for(*passage) : memory.saw_last_packet;
    const Endpoints ends = passage != nullptr ? Endpoints{} : flow.ends(step);
    Visit::Occasion at{turn, passage, step.totals, &ends, EventPlace::of(step), step.side == 0};
    if (passage != nullptr) {
      if (!step.has_flow()) memory.flow = {};
      if (reaches) visit_packet(module, at, memory.flow);
      memory.was_seen = memory.was_seen || reaches;
      memory.saw_last_packet = reaches;
    }
    if constexpr (HasStreamHook<M>) {
      if (flow.streams != nullptr && step.is_tcp()) visit_stream(at, step, flow.streams[step.side], reaches, memory);
    }
  }

  // The positions of a key's streams run on from flow to flow.
  BALEEN_HD static void start_flow(Memory& memory) {
    memory.flow = {};
    memory.was_seen = false;
    if constexpr (HasStreamHook<M>) {
      for (StreamReach& stream : memory.streams) stream = {stream.position};
    }
  }

  BALEEN_HD void visit_stream(Visit::Occasion& at, const Step& step, const Stream& stream, bool reaches,
                              Memory& memory) const {
    StreamReach& reach = memory.streams[step.side];
    for (u32 i = 0; i <= step.gap_count; ++i) {
      if constexpr (Settles<M>) {
        if (module.is_settled(memory.flow)) return static_cast<void>(reach.position = step.released);
      }
      const u64 end = i < step.gap_count ? lesser(step.gaps()[i].position, step.released) : step.released;
      if (end > reach.position) {
        StreamChunk chunk{at, stream.between(reach.position, end), reach.offset, reach.follows_gap};
        reach = {end, reach.offset + (end - reach.position), !reaches || at.is_dropped};
        if (reaches) call_hook(module, StreamHook{}, at, chunk, memory.flow);
      }
      if (i < step.gap_count) reach = {reach.position, reach.offset + step.gaps()[i].missing, true};
    }
  }

  BALEEN_HD void visit_end([[maybe_unused]] const FlowWork& flow, [[maybe_unused]] const FlowEnd& end,
                           [[maybe_unused]] Memory& memory) const {
    if constexpr (HasFlowEndHook<M>) {
      if (!memory.was_seen) return;
      const Endpoints ends = flow.key->ends(end.client_is_lower);
      Visit::Occasion at{turn, nullptr, end.totals, &ends,
                         EventPlace::of(end.clock, end.replaced_by, end.totals, EventPlace::Cause::flow_ended)};
      Visit visit{at};
      call_hook(module, FlowEndHook{}, at, visit, memory.flow);
    }
  }
};

// A long flow gets a team. Its leader walks while the flow can change, and all share the packets after that.
template <class M>
struct VisitSettlingFlows {
  static constexpr const char* name = M::name;
  static constexpr bool diverges = true;
  using Walk = typename VisitFlows<M>::Walk;
  VisitFlows<M> alone;

  BALEEN_HD bool deserves_team(u32 rank) const {
    return alone.turn.routed.flows[alone.turn.item(rank)].steps.size() >= 32;
  }

  BALEEN_HD void operator()(u32 rank, Team team) const {
    Walk walk = alone.walk_through(alone.turn.item(rank));
    for (bool goes_on = true; goes_on;) {
      if (team.size > 1 && alone.module.is_settled(walk.memory.flow)) share_packets(walk, team);
      team.meet();
      if (team.leads()) {
        while ((goes_on = alone.take_step(walk)) && (team.size == 1 || !alone.module.is_settled(walk.memory.flow))) {
        }
        alone.result_of(walk) = walk.memory;
      }
      team.meet();
      goes_on = team.from_member(0, goes_on ? 1U : 0U) != 0;
      walk.step = team.from_member(0, walk.step);
      walk.end = team.once([&] { return walk.end; });
      if (goes_on) walk.memory = alone.result_of(walk);
    }
  }

  // Up to the flow's end. The streams' positions are left behind, and catch up with the steps of that end.
  BALEEN_HD void share_packets(Walk& walk, Team team) const {
    const Turn& turn = alone.turn;
    const u32 limit = walk.end != nullptr ? walk.end->steps_before : walk.flow.steps.size();
    for (u32 count = team.size; count == team.size; walk.step += count) {
      const u32 i = walk.step + team.rank;
      const Step* step = i < limit ? &walk.flow.steps[i] : nullptr;
      count = team.first_with(step == nullptr || step->packet == nullptr || step->starts_flow || !step->has_flow());
      Passage* passage = team.rank < count ? &turn.effects.passages[walk.passages[i]] : nullptr;
      const bool reaches = passage != nullptr && turn.seat.is_next_for(*passage);
      if (reaches) {
        Visit::Occasion at{turn, passage, step->totals, nullptr, EventPlace::of(*step), step->side == 0};
        visit_packet(alone.module, at, walk.memory.flow);
      }
      const u32 reached = team.votes(reaches);
      walk.memory.was_seen = walk.memory.was_seen || reached != 0;
      if (count > 0) walk.memory.saw_last_packet = (reached >> (count - 1)) % 2 != 0;
    }
  }
};

// The one stage of a module. Where the module's own file is not compiled by nvcc, a .cu file lists it with
// BALEEN_KERNEL.
template <class M>
using HookStage = std::conditional_t<Settles<M>, VisitSettlingFlows<M>,
                                     std::conditional_t<FollowsFlows<M>, VisitFlows<M>, VisitFrames<M>>>;

}  // namespace baleen::chain
