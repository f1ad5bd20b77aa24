#include "modules/detect/simd_scanner.hpp"

#include "exec/host_threads.hpp"

namespace baleen {

void SimdScanner::scan_part(Span<const ScanTile> tiles, Part& part) const {
  part.hits.clear();
  for (const ScanTile& tile : tiles) {
    part.found.clear();
    sets_[tile.set].scan({tile.text->bytes(), tile.text->origin}, part.found);
    for (const u32 literal : part.found.ids()) part.hits.push_back({literal, tile.unit});
  }
}

void SimdScanner::scan(Span<const ScanTile> tiles, List<PatternHit> hits, u32 threads) {
  constexpr u32 fewest_to_repay_a_thread = 256;
  const u32 count = greater(lesser(threads, tiles.size() / fewest_to_repay_a_thread), 1U);
  while (parts_.size() < count) parts_.push_back({simd::FoundLiterals{literal_count_}});
  const u32 tiles_each = round_up(tiles.size(), count) / count;
  run_on_all_cores(count, [&](size_t i) { scan_part(tiles.slice(i * tiles_each, tiles_each), parts_[i]); });
  for (const Part& part : span_of(parts_).first(count)) {
    for (const PatternHit hit : part.hits) hits.push(hit);
  }
}

}  // namespace baleen
