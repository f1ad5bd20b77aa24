#pragma once

#include "exec/memory.hpp"
#include "match/simd/simd_literal_set.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// Compiled rules, made ready for one back end. Any number of lanes and runs can share them.
class PlacedRules {
 public:
  PlacedRules(const RuleSet& rules, Backend backend, const std::vector<u32>& cards = {0});

  Backend backend() const { return backend_; }
  const RuleSet& source() const { return source_; }
  const std::vector<RuleInfo>& infos() const { return source_.infos; }
  Span<const Suppression> suppressions() const { return span_of(source_.suppressions); }
  // On the selected card.
  RuleImage image() const;
  // By the `set` of a ScanTile. Empty on a GPU, and on a processor that lacks the instructions.
  Span<const simd::SimdLiteralSet> simd_sets() const { return span_of(simd_sets_); }

 private:
  Backend backend_;
  const RuleSet& source_;
  std::map<u32, Memory> bytes_;  // by card
  RuleImage layout_;
  std::vector<simd::SimdLiteralSet> simd_sets_;
};

}  // namespace baleen
