#include "exec/host_threads.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "base/error.hpp"

namespace baleen::test {
namespace {

TEST(HostThreads, DoEachItemOnceBeforeTheCallReturns) {
  for (const size_t count : {0, 1, 2, 1000}) {
    std::vector<u32> calls(count);
    run_on_all_cores(count, [&](size_t i) { ++calls[i]; });
    EXPECT_EQ(calls, std::vector<u32>(count, 1));
  }
}

TEST(HostThreads, PassAFailureOnWhenAllItemsAreDone) {
  std::atomic<u32> calls{0};
  const auto fail_once = [&](size_t i) {
    ++calls;
    if (i == 7) throw Error("the eighth");
  };
  EXPECT_THROW(run_on_all_cores(100, fail_once), Error);
  EXPECT_EQ(calls, 100U);
}

TEST(HostThreads, GetPagesForAVectorAndLeaveItsItems) {
  std::vector<u32> items(3000, 7);
  reserve_pages(items, 10 * mib);
  EXPECT_GE(items.capacity(), 10 * mib);
  EXPECT_EQ(items, std::vector<u32>(3000, 7));
}

}  // namespace
}  // namespace baleen::test
