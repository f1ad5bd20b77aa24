#pragma once

#include "rules/keywords/keyword_table.hpp"
#include "rules/rule_syntax.hpp"
#include "rules/snort/dialect.hpp"

namespace baleen {

// Reads the text of one rule. Drafts point into the parser, so it has to outlive them.
class RuleParser {
 public:
  explicit RuleParser(const RuleSettings& settings);

  // As Suricata reads it, and only if that fails as Snort does. Throws Error or Unsupported.
  RuleDraft parse(std::string_view text);

  // The sid of a rule that may not parse, or 0.
  static u32 find_sid(std::string_view text);

 private:
  // Reads addresses and ports under one set of variables.
  struct Ends {
    Ends(Variables address_groups, Variables port_groups);

    ValueSetParser addresses;
    ValueSetParser ports;
  };

  RuleDraft parse_any_dialect(const RuleSyntax& rule);
  RuleDraft compile(const RuleSyntax& rule, Ends& ends) const;
  RuleDraft compile_snort(const RuleSyntax& rule, snort::Version version);
  static void parse_header(const std::vector<std::string>& words, Ends& ends, RuleDraft& draft);

  const RuleSettings& settings_;
  KeywordTable keywords_;
  Ends ends_;
  Ends snort_ends_;
};

}  // namespace baleen
