#pragma once

#include <string>
#include <vector>

namespace baleen {

struct RuleOption {
  std::string name;  // in lower case
  std::string value;
};

using RuleOptions = std::vector<RuleOption>;

// A rule cut into its parts, which have no meaning yet.
struct RuleSyntax {
  std::vector<std::string> header;  // the action and the protocol are in lower case
  RuleOptions options;
};

// Whether it is short enough, and has few enough options, to be split.
bool is_within_rule_limits(std::string_view text);

// Throws Error.
RuleSyntax split_rule(std::string_view text);

// An option between two semicolons with nothing in it has an empty name.
RuleOptions split_options(std::string_view text);

}  // namespace baleen
