#pragma once

#include "rules/rule_draft.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// Lays the rules out for the device, in the order given, and gives the set its layout and the names of its variables.
void write_image(const std::vector<const RuleDraft*>& drafts, const RuleSettings& settings, ImageBuilder& image,
                 RuleSet& set);

}  // namespace baleen
