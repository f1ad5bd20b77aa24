#pragma once

#include "engine/engine.hpp"
#include "modules/detect/rule_cost.hpp"
#include "replay/replay.hpp"
#include "rules/rule_set.hpp"

// What the program says. Progress and the summary go to standard output, warnings and errors to standard error.
namespace baleen::console {

// From then on all messages go to standard error.
void leave_standard_output();

void say(std::string_view line);
void warn(std::string_view line);
void error(std::string_view line);

// Names every invalid rule. Rules that are only unsupported are named if there are few, or if `verbose`.
void describe_rules(const RuleSet& rules, bool verbose);
void describe_placement(const Placement& placement, const Plan& plan);
void describe_ports(const std::vector<Port>& ports, const LiveSettings& settings);
void summarise_ports(const std::vector<PortCounts>& ports);
void summarise_replay(const ReplayResult& result);
// There are no rules if detection did not run.
void summarise(const Counts& counts, const RuleSet* rules, u64 alerts, double seconds);
void show_profile(const StageTimes& times, const RuleSet& rules, const std::vector<RuleCost>& costs);

}  // namespace baleen::console
