#pragma once

#include "modules/explain/explain_module.hpp"

namespace baleen {

// Throws Error, with the cause, if the rule is not loaded.
Ladder ladder_for(u32 sid, const RuleSet& loaded, const RuleSettings& settings);

// Says how many flows stopped at each condition, and shows those that came closest.
void explain(const Ladder& ladder, const Attempts& attempts, const std::map<u64, u32>& alerts_by_flow, bool lists_more);

}  // namespace baleen
