#include "modules/detect/cpu_scanner.hpp"

#include <future>
#include <utility>

namespace baleen {

CpuScanner::CpuScanner(const RuleImage& rules) {
  constexpr u32 worth_a_thread = 2048;  // words of filter, which grow with the literals
  std::vector<std::future<VectorLiteralSet>> compiling;
  for (const View& view : rules.image[rules.views]) {
    for (const LiteralSet& set : view.literals) {
      compiling.push_back(std::async(set.filters.count >= worth_a_thread ? std::launch::async : std::launch::deferred,
                                     [&] { return VectorLiteralSet{rules.image, set}; }));
    }
  }
  auto sets = std::make_shared<std::vector<VectorLiteralSet>>();
  for (auto& set : compiling) scratch_.make_room_for(sets->emplace_back(set.get()));
  sets_ = std::move(sets);
  offered_in_.resize(rules.rules_of_literal.count);
}

void CpuScanner::scan(Span<const ScanTile> tiles, const Candidates& candidates) {
  const RuleImage& rules = candidates.rules;
  u32 unit = 0;
  const std::function<void(u32)> offer = [&](u32 literal) {
    if (std::exchange(offered_in_[literal], texts_) == texts_) return;
    candidates.offer(rules.image[rules.image[rules.rules_of_literal][literal]], unit);
  };
  for (const ScanTile& tile : tiles) {
    ++texts_;
    unit = tile.unit;
    (*sets_)[tile.set].scan({tile.text->bytes().first(tile.to), tile.text->origin}, scratch_, offer);
  }
}

}  // namespace baleen
