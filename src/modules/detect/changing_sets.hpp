#pragma once

#include <map>

#include "rules/rule_set.hpp"

namespace baleen {

// The datasets that rules change or save. All flows share them, so it must see the matches of all lanes in packet
// order.
class ChangingSets {
 public:
  explicit ChangingSets(const RuleSet& rules);

  // Runs a rule's accesses in turn on a match's SetValues, until one fails. True if none does.
  bool apply(const RuleInfo& rule, Span<const u32> values);

  // Throws Error.
  void save() const;

 private:
  struct Set {
    const ChangingSet* definition;
    std::map<std::string, u16, std::less<>> reputations;  // by key

    bool holds(const SetAccess& access, std::string_view key);
  };

  std::vector<Set> sets_;
};

}  // namespace baleen
