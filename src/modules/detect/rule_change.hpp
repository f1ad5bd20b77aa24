#pragma once

#include "modules/detect/placed_rules.hpp"

namespace baleen {

// What a lane keeps for each flow in a layout that the rules decide.
struct RuleState {
  Memory variables;
  Memory halves;

  static u64 bytes_per_flow(const RuleImage& rules);

  RuleState() = default;
  RuleState(Backend backend, u32 flow_capacity, const RuleImage& rules);
};

// All that the lanes need to go on under other rules. It is set up beforehand, so that taking it up cannot fail.
struct RuleChange {
  static constexpr u32 gone = max_u32;

  // For each flowbit, flowint and transactional rule of the old rules, its number among the new ones.
  struct Numbers {
    Span<const u32> bits;
    Span<const u32> counters;
    Span<const u32> pairs;
  };

  struct ForLane {
    RuleState state;  // the lane leaves its old one here
    Memory memory;    // of the numbers
    Numbers numbers;
  };

  struct Seat {
    u32 card;
    u32 flow_capacity;
  };

  // Throws Error if there is no memory for it.
  RuleChange(const PlacedRules& old_rules, const PlacedRules& new_rules, const std::vector<Seat>& seats);

  const PlacedRules& rules;
  std::vector<ForLane> lanes;  // none if all keep their numbers
};

}  // namespace baleen
