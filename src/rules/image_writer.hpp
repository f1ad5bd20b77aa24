#pragma once

#include "rules/rule_draft.hpp"

namespace baleen {

// Lays the rules out for the device, in the order given, and names each of their flowbits.
RuleImage write_image(const std::vector<const RuleDraft*>& drafts, const RuleSettings& settings, ImageBuilder& image,
                      std::vector<std::string>& flowbit_names);

}  // namespace baleen
