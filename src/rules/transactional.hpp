#pragma once

#include "rules/rule_draft.hpp"

namespace baleen {

// Moves the request's buffers of a rule with => to its `request_half`, and turns what is left towards the client.
// Throws Error or Unsupported.
void split_transactional(RuleDraft& draft);

}  // namespace baleen
