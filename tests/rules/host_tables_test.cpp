#include "modules/detect/host_tables.hpp"

#include <gtest/gtest.h>

namespace baleen::test {
namespace {

struct Lasting {
  u64 last_us;
};

TEST(HostTables, AFloodGivesUpWhatWouldExpireNextAndCountsIt) {
  ExpiringMap<u64, Lasting, 64> table;
  table[0] = {1'000'000};
  for (u64 now_us = 1; now_us <= 1000; ++now_us) {
    table.forget_expired(now_us);
    table[now_us] = {now_us + 5000};
    ASSERT_LE(table.size(), 64U);
  }
  EXPECT_TRUE(table.contains(0) && table.contains(960) && !table.contains(900));
  EXPECT_EQ(table.take_given_up() + table.size(), 1001U);

  for (u64 now_us = 10'000; now_us < 11'000; ++now_us) {
    table.forget_expired(now_us);
    table[now_us] = {now_us + 5};
  }
  EXPECT_EQ(table.take_given_up(), 0U) << "what has expired is no loss";
}

}  // namespace
}  // namespace baleen::test
