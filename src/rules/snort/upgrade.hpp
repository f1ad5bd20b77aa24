#pragma once

#include "rules/rule_syntax.hpp"

namespace baleen::snort {

// Writes the options of a Snort 2 rule as Snort 3 does: each buffer before its tests, and each content with its
// settings. Only urilen stays, since it leaves the cursor alone; it gets Suricata's form. Throws Error.
RuleOptions upgrade(const RuleOptions& options);

}  // namespace baleen::snort
