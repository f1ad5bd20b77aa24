#pragma once

#include "rules/rule_syntax.hpp"
#include "rules/snort/vocabulary.hpp"

namespace baleen::snort {

// Such as !"text", nocase, depth 4.
struct QuotedValue {
  std::string text;  // with its negation and its quotes
  std::vector<std::string_view> settings;
};
QuotedValue split_quoted(std::string_view value);

// Of a keyword that takes a range; 0 for any other.
u64 largest_value(std::string_view name);

// Suricata's form of one of Snort 3's ranges, in which <=> includes the ends.
std::string translate_range(std::string_view range, u64 largest);

// Whether a range such as 7<>8 has a value only because Snort 2 includes its ends.
bool is_empty_without_ends(std::string_view range);

// Snort 3 names a metric before its count.
bool is_snort3_tag(std::string_view value);

// Suricata's options for one of Snort that does not depend on a buffer.
RuleOptions translate_plain_option(const RuleOption& option);

}  // namespace baleen::snort
