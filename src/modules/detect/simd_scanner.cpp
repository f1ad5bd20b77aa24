#include "modules/detect/simd_scanner.hpp"

#include <atomic>

#include "exec/host_threads.hpp"

namespace baleen {

void SimdScanner::scan_part(Span<const ScanTile> tiles, Part& part) const {
  for (u32 i = 0; i < tiles.size(); ++i) {
    if (i + 8 < tiles.size()) prefetch(*tiles[i + 8].text);
    if (i + 3 < tiles.size()) prefetch_start(tiles[i + 3].text->bytes());
    const ScanTile& tile = tiles[i];
    part.found.clear();
    sets_[tile.set].scan({tile.text->bytes(), tile.text->origin}, part.found);
    for (const u32 literal : part.found.ids()) part.hits.push_back({literal, tile.unit});
  }
}

void SimdScanner::scan(Span<const ScanTile> tiles, List<PatternHit> hits, u32 threads) {
  constexpr u32 fewest_to_repay_a_thread = 256;
  const u32 count = greater(lesser(threads, tiles.size() / fewest_to_repay_a_thread), 1U);
  while (parts_.size() < count) parts_.push_back({simd::FoundLiterals{literal_count_}});
  // In small shares, since a thread may start late, or have to share its core.
  const u32 share = count == 1 ? tiles.size() : 64;
  std::atomic<u32> next{0};
  run_on_all_cores(count, [&](size_t thread) {
    parts_[thread].hits.clear();
    for (u32 first = next.fetch_add(share); first < tiles.size(); first = next.fetch_add(share))
      scan_part(tiles.slice(first, share), parts_[thread]);
  });
  for (const Part& part : span_of(parts_).first(count)) {
    for (const PatternHit hit : part.hits) hits.push(hit);
  }
}

}  // namespace baleen
