#pragma once

#include "exec/memory.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// Compiled rules, made ready for one back end. Any number of lanes and runs can share them.
class PlacedRules {
 public:
  PlacedRules(const RuleSet& rules, Backend backend);

  Backend backend() const { return backend_; }
  const std::vector<RuleInfo>& infos() const { return infos_; }
  const RuleImage& image() const { return layout_; }

 private:
  Backend backend_;
  const std::vector<RuleInfo>& infos_;
  Memory bytes_;
  RuleImage layout_;
};

}  // namespace baleen
