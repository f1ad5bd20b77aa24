#include <algorithm>

#include "engine_test.hpp"
#include "exec/workspace.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Reading);

TEST_P(Reading, ACounterGivesWhatAnyKindOfWorkLeftInIt) {
  Workspace work{GetParam(), mib};
  const Span<u32> counters = work.allocate_zeroed<u32>(2);
  EXPECT_EQ(work.read(&counters[0]), 0U);
  work.fill(counters.data(), 1, 2 * sizeof(u32));
  EXPECT_EQ(work.read(&counters[0]), 0x01010101U);
  EXPECT_EQ(work.read(&counters[1]), 0x01010101U);
  const u32 seven = 7;
  work.copy(counters.data(), &seven, sizeof seven);
  EXPECT_EQ(work.read(&counters[0]), 7U);
  work.inclusive_sum(counters);
  EXPECT_EQ(work.read(&counters[1]), 0x01010108U);
  work.reset();
  EXPECT_EQ(work.read(&work.allocate_zeroed<u32>(2)[1]), 0U);
}

TEST_P(Reading, TakesAnySizeFromAnyAddress) {
  Workspace work{GetParam(), mib};
  std::vector<u8> bytes(2 * size_t{Mailbox::largest_letter});
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = i % 251;
  const Span<u8> placed = work.allocate<u8>(bytes.size());
  work.copy(placed.data(), bytes.data(), bytes.size());
  for (const u32 size : {0U, 1U, 8U, 13U, 2051U, Mailbox::largest_letter, Mailbox::largest_letter + 1}) {
    for (const u32 start : {0U, 3U, 8U}) {
      std::vector<u8> read;
      work.download(placed.slice(start, size), read);
      EXPECT_TRUE(std::ranges::equal(read, span_of(bytes).slice(start, size))) << size << " from " << start;
    }
  }
}

}  // namespace
}  // namespace baleen::test
