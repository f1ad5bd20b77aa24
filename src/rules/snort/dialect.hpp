#pragma once

#include <optional>

#include "rules/rule_settings.hpp"
#include "rules/rule_syntax.hpp"
#include "rules/snort/vocabulary.hpp"

namespace baleen::snort {

// Whether it is written in Snort 2's words alone.
bool may_be_snort2(const RuleSyntax& rule);

// For a rule that did not load as Suricata's: the version of Snort that it shows signs of, if any. A mere mistake shows
// none, and so stays a mistake. Throws Error if the versions would read it differently and nothing tells them apart.
std::optional<Version> recognise(const RuleSyntax& rule, const RuleSettings& settings, bool invalid_for_suricata);

}  // namespace baleen::snort
