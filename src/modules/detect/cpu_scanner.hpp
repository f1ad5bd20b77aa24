#pragma once

#include "match/vector_literal_set.hpp"
#include "modules/detect/candidates.hpp"

namespace baleen {

// The scan stage as the CPU runs it. Copies share the compiled literals, and each thread needs a copy.
class CpuScanner {
 public:
  // Compiles on all cores. The image has to be in host memory, and to stay there.
  explicit CpuScanner(const RuleImage& rules);

  // Each tile is a whole text.
  void scan(Span<const ScanTile> tiles, const Candidates& candidates);

 private:
  std::shared_ptr<const std::vector<VectorLiteralSet>> sets_;
  VectorLiteralSet::Scratch scratch_;
  std::vector<u64> offered_in_;  // for each literal, the number of the last text that had it
  u64 texts_ = 0;
};

}  // namespace baleen
