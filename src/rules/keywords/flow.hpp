#pragma once

#include "rules/operation.hpp"

namespace baleen {

struct FlowCondition {
  enum class Kind : u8 { any_state, established, not_established, from_fragments, not_from_fragments };
  Kind kind;

  BALEEN_HD bool match(const Step& step) const {
    if (kind <= Kind::not_established && !step.has_flow()) return false;
    if (kind == Kind::any_state) return true;
    if (kind <= Kind::not_established) return step.established == (kind == Kind::established);
    return (step.packet != nullptr && step.packet->rebuilt) == (kind == Kind::from_fragments);
  }
};

struct StreamSize {
  enum class Sides : u8 { only_client, only_server, both, either };
  Sides sides;
  Range allowed;

  BALEEN_HD bool match(const Step& step) const {
    const bool by_client = allowed.contains(step.stream_sizes[0]);
    const bool by_server = allowed.contains(step.stream_sizes[1]);
    if (!step.has_session) return false;
    if (sides == Sides::both) return by_client && by_server;
    return (by_client && sides != Sides::only_server) || (by_server && sides != Sides::only_client);
  }
};

// flow.age, flow.pkts and flow.bytes.
struct FlowNumber {
  enum class Source : u8 { age, packets, bytes };
  enum class Ways : u8 { to_server, to_client, either, both };  // both: their sum

  Source source;
  Ways ways;
  Range allowed;

  BALEEN_HD bool match(const StepMatch& at) const {
    const FlowTotals& totals = at.step.totals;
    if (!at.step.has_flow()) return false;
    if (source == Source::age) {
      const u32 start = second_of(totals.start_us);
      return allowed.contains(greater(second_of(totals.latest_us), start) - start);
    }
    const u32 client_side = at.to_server ? at.step.side : 1 - at.step.side;
    const u64 sent = source == Source::packets ? totals.packets[client_side] : totals.bytes[client_side];
    const u64 received = source == Source::packets ? totals.packets[1 - client_side] : totals.bytes[1 - client_side];
    if (ways == Ways::both) return allowed.contains(sent + received);
    return (ways != Ways::to_client && allowed.contains(sent)) ||
           (ways != Ways::to_server && allowed.contains(received));
  }
};

}  // namespace baleen
