#pragma once

#include "modules/detect/candidates.hpp"
#include "modules/detect/placed_rules.hpp"

namespace baleen {

// The scan of a lane on the CPU, where each tile is a whole text.
class SimdScanner {
 public:
  explicit SimdScanner(const PlacedRules& rules) : sets_{rules.simd_sets()} {}

  bool is_usable() const { return !sets_.empty(); }

  // Shares the tiles among up to `threads`.
  void scan(Span<const ScanTile> tiles, const Candidates& candidates, u32 threads);

 private:
  struct alignas(64) Part {
    simd::FoundLiterals found;
    std::vector<std::pair<u32, u32>> hits;  // a literal and a unit
  };

  template <class Hit>
  void scan_part(Span<const ScanTile> tiles, simd::FoundLiterals& found, const Hit& hit) const;

  Span<const simd::SimdLiteralSet> sets_;
  std::vector<Part> parts_;
};

}  // namespace baleen
