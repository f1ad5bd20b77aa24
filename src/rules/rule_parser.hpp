#pragma once

#include "rules/keywords/keyword_table.hpp"

namespace baleen {

// Reads the text of one rule. Drafts point into the parser, so it has to outlive them.
class RuleParser {
 public:
  explicit RuleParser(const RuleSettings& settings);

  // Throws Error or Unsupported.
  RuleDraft parse(std::string_view text);

  // The sid of a rule that may not parse, or 0.
  static u32 find_sid(std::string_view text);

 private:
  void parse_header(std::string_view header, RuleDraft& draft);

  KeywordTable keywords_;
  ValueSetParser addresses_;
  ValueSetParser ports_;
};

}  // namespace baleen
