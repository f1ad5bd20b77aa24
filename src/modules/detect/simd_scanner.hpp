#pragma once

#include "modules/detect/candidates.hpp"
#include "modules/detect/placed_rules.hpp"

namespace baleen {

// The scan of a lane on the CPU, where each tile is a whole text.
class SimdScanner {
 public:
  explicit SimdScanner(const PlacedRules& rules)
      : sets_{rules.simd_sets()}, literal_count_{rules.image().rules_of_literal.count} {}

  bool is_usable() const { return !sets_.empty(); }

  // Shares the tiles among up to `threads`.
  void scan(Span<const ScanTile> tiles, List<PatternHit> hits, u32 threads);

 private:
  struct alignas(64) Part {
    simd::FoundLiterals found;
    std::vector<PatternHit> hits;
  };

  void scan_part(Span<const ScanTile> tiles, Part& part) const;

  Span<const simd::SimdLiteralSet> sets_;
  u32 literal_count_;
  std::vector<Part> parts_;
};

}  // namespace baleen
