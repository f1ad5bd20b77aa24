#pragma once

#include "rules/rule_draft.hpp"

namespace baleen {

// Works out, from a rule's keywords as a whole, what it is evaluated on and when. Throws Error if it could never match.
void analyse(RuleDraft& draft);

// Once its sets are linked: settles what the device leaves to the host. Throws Unsupported.
void share_with_host(RuleDraft& draft);

}  // namespace baleen
