#pragma once

#include "rules/rule_draft.hpp"

// The second word of a rule.
namespace baleen {

std::vector<std::string_view> supported_protocols();
// Empty unless it is an application protocol that is parsed.
ProtocolSet protocols_named(std::string_view name);
const std::vector<std::string_view>& protocols_not_parsed();

// Throws Error or Unsupported.
void set_protocol(const std::string& word, RuleDraft& draft);

}  // namespace baleen
