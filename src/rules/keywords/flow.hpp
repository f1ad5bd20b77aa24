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

}  // namespace baleen
