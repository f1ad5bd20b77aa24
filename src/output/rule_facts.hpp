#pragma once

#include <string>
#include <vector>

namespace baleen {

struct RuleSet;

// What the logs have to know of a rule set as a whole.
struct RuleFacts {
  std::vector<std::string> flowbit_names;  // by bit
  bool use_ja3 = false;
  std::vector<std::string> flowint_names;
};

RuleFacts facts_of(const RuleSet& rules);

}  // namespace baleen
