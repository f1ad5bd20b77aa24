#pragma once

#include <map>

#include "base/staged_file.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// The datasets that rules change or save. All flows share them, so it must see the matches of all lanes in packet
// order.
class ChangingSets {
 public:
  static constexpr u64 most_added_bytes = gib;  // to one set

  explicit ChangingSets(const RuleSet& rules) { use(rules); }

  // A set that rules changed and still change keeps what it holds. The last rules must still be there.
  void use(const RuleSet& rules);
  // False if rules change no set of that name.
  bool edit(const std::string& name, const std::string& key, bool add);

  // Runs a rule's accesses in turn on a match's SetValues, until one fails. True if none does.
  bool apply(const RuleInfo& rule, Span<const u32> values, Counts& counts);

  // Gives the cause for each that could not be written.
  std::vector<std::string> save() const;
  StagedFiles stage() const;

 private:
  struct Set {
    const ChangingSet* definition;
    std::map<std::string, u16, std::less<>> reputations;  // by key
    u64 added_bytes = 0;

    bool holds(const SetAccess& access, std::string_view key, Counts& counts);
  };

  std::vector<Set> sets_;
};

}  // namespace baleen
