#pragma once

#include "cli/command_line.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

struct LoadedRuleSet {
  RuleSet rules;
  bool from_cache = false;
  std::string cache_fault;  // why they could not be cached
  u64 text_hash = 0;        // tells a run that its rules are not another's
};

// Takes the rules from the cache, or compiles them and puts them there. It prints nothing. Throws Error.
LoadedRuleSet load_rules(const Command& command);

// Tells the user what was loaded and what was not. Throws Error if invalid rules are to end the run.
void review_rules(const LoadedRuleSet& loaded, const Command& command);

}  // namespace baleen
