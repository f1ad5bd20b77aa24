#pragma once

#include "rules/rule_draft.hpp"

namespace baleen {

// Works out, from a rule's keywords as a whole, what it is evaluated on and when. Throws Error if it could never match.
void analyse(RuleDraft& draft);

}  // namespace baleen
