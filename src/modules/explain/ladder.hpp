#pragma once

#include <optional>

#include "rules/rule_set.hpp"

namespace baleen {

// One rule, taken apart into rules that each add a condition to the one before. The highest rung that a flow's traffic
// matches tells which condition failed there, and the engine judges each as it would the rule.
struct Ladder {
  std::string rule;  // as it was written
  // Rung n has the sid n, and the first n of these. The sid after the last has the rule's addresses and ports alone.
  std::vector<std::string> conditions;
  std::string stateful;  // its options that depend on earlier matches, which no rung has
  RuleSet rungs;
  u32 gid = 1;  // since several groups may have the sid

  u32 height() const { return static_cast<u32>(conditions.size()); }
  u32 ends_sid() const { return height() + 1; }
};

// For the latest revision of the first rule with that sid. Nothing if there is none.
std::optional<Ladder> build_ladder(u32 sid, const std::vector<RuleText>& texts, RuleSettings settings);

}  // namespace baleen
