#pragma once

#include "rules/rule_syntax.hpp"
#include "rules/snort/vocabulary.hpp"

namespace baleen::snort {

// The rule of Suricata that means what this one does to Snort. Throws Unsupported if there is none, and Error if Snort
// would refuse it.
RuleSyntax translate(const RuleSyntax& rule, Version version);

}  // namespace baleen::snort
