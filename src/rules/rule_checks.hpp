#pragma once

#include "rules/rule_draft.hpp"

namespace baleen {

// Refuses a rule whose keywords are each in order, but which Suricata rejects as a whole. Most such could never match.
void check_consistency(const RuleDraft& draft);

}  // namespace baleen
