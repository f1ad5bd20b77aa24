#pragma once

#include "rules/rule_draft.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// Applies the lines of a threshold.config to the rules. A line that cannot be applied is added to the set's notices.
// Throws Error if the file cannot be read.
void apply_threshold_file(const RuleSettings& settings, const std::vector<RuleDraft*>& drafts, RuleSet& set);

}  // namespace baleen
