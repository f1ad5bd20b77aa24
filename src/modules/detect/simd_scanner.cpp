#include "modules/detect/simd_scanner.hpp"

#include "exec/host_threads.hpp"

namespace baleen {

template <class Hit>
void SimdScanner::scan_part(Span<const ScanTile> tiles, simd::FoundLiterals& found, const Hit& hit) const {
  for (const ScanTile& tile : tiles) {
    found.clear();
    sets_[tile.set].scan({tile.text->bytes(), tile.text->origin}, found);
    for (const u32 literal : found.ids()) hit(literal, tile.unit);
  }
}

void SimdScanner::scan(Span<const ScanTile> tiles, const Candidates& candidates, u32 threads) {
  const RuleImage& rules = candidates.rules;
  const auto offer = [&](u32 literal, u32 unit) {
    candidates.offer(rules.image[rules.image[rules.rules_of_literal][literal]], unit);
  };
  constexpr u32 fewest_to_repay_a_thread = 256;
  const u32 count = greater(lesser(threads, tiles.size() / fewest_to_repay_a_thread), 1U);
  while (parts_.size() < count) parts_.push_back({simd::FoundLiterals{rules.rules_of_literal.count}});
  if (count == 1) return scan_part(tiles, parts_[0].found, offer);

  const u32 tiles_each = (tiles.size() - 1) / count + 1;
  run_on_all_cores(count, [&](size_t i) {
    parts_[i].hits.clear();
    scan_part(tiles.slice(i * tiles_each, tiles_each), parts_[i].found,
              [&](u32 literal, u32 unit) { parts_[i].hits.emplace_back(literal, unit); });
  });
  for (const Part& part : span_of(parts_).first(count)) {
    for (const auto& [literal, unit] : part.hits) offer(literal, unit);
  }
}

}  // namespace baleen
