#include <algorithm>

#include "engine_test.hpp"
#include "exec/workspace.hpp"
#include "support/random.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Sorting);

TEST_P(Sorting, IsStableAndHeedsOnlyItsBitsAtAnySize) {
  Workspace work{GetParam(), 16 * u64{mib}};
  Random random{1};
  for (const u32 size : {2U, gpu::short_sort_tile, gpu::short_sort_tile + 1, 20'011U, gpu::longest_short_sort,
                         gpu::longest_short_sort + 1}) {
    for (const auto& [low, high] : {std::pair{32U, 34U}, {32U, 48U}, {0U, 31U}, {63U, 64U}}) {
      std::vector<u64> keys(size);
      for (u64& key : keys) key = u64{random.below(max_u32)} << 32 | random.below(max_u32);
      work.reset();
      const Span<u64> placed = work.allocate<u64>(size);
      work.copy(placed.data(), keys.data(), size * sizeof(u64));
      std::vector<u64> sorted;
      work.download(work.sort(placed, low, high), sorted);
      std::ranges::stable_sort(keys, {},
                               [from = low, to = high](u64 key) { return key << (64 - to) >> (64 - to + from); });
      EXPECT_EQ(sorted, keys) << size << " keys, by bits " << low << " to " << high;
    }
  }
}

}  // namespace
}  // namespace baleen::test
