#pragma once

#include "rules/rule_settings.hpp"

namespace baleen::snort {

// Adds those variables of Snort's stock configuration that are missing. HOME_NET and EXTERNAL_NET are never guessed.
Variables with_stock_addresses(Variables configured);
Variables with_stock_ports(Variables configured);

// Whether addresses or ports name one that only the stock configuration has.
bool needs_stock_variable(std::string_view text, const RuleSettings& settings);

}  // namespace baleen::snort
