#pragma once

#include <optional>

#include "rules/rule_set.hpp"
#include "rules/sets/magic_database.hpp"

namespace baleen {

// The tests of file.magic. The device has matched the rest of the rule, and has sent the start of each file.
class FileMagic {
 public:
  explicit FileMagic(const RuleSet& rules) : rules_{&rules} {}

  // `values` are the match's SetValues.
  bool tests_hold(u32 rule, Span<const u32> values);

 private:
  bool passes(Ref<Instruction> tests, std::string_view description);

  const RuleSet* rules_;
  std::optional<MagicDatabase> database_;
  std::vector<RegexFrame> frames_;
};

}  // namespace baleen
