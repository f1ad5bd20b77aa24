#include "modules/chain/leavers.hpp"

#include <gtest/gtest.h>

#include <map>

#include "support/random.hpp"

namespace baleen::test {
namespace {

// Each record is one byte, and every lane is told of each hundredth frame, which only its owner sends on.
TEST(Leavers, OfManyLanesAreMergedInCaptureOrder) {
  constexpr u32 lanes = 3;
  Random random{1};
  std::vector<chain::Departure> lists[lanes];
  std::vector<u8> records[lanes];
  std::map<u64, u8> owners;
  for (u64 number = u64{1} << 33; owners.size() < 150'000; number += random.pick({1U, 1U, 2U, 200U})) {
    const u8 owner = owners[number] = random.pick({0, 0, 1, 2});
    for (u8 lane = 0; lane < lanes; ++lane) {
      if (lane != owner && owners.size() % 100 != 0) continue;
      records[lane].push_back(lane);
      const u16 marks = lane == owner ? 0 : chain::mark::foreign | chain::mark::dumped;
      lists[lane].push_back({number, static_cast<u32>(records[lane].size()), marks, 1});
    }
  }
  chain::DepartureBlock blocks[lanes];
  for (u32 lane = 0; lane < lanes; ++lane) blocks[lane] = {span_of(lists[lane]), span_of(records[lane])};

  chain::Leavers merged;
  merged.merge(std::vector<const chain::DepartureBlock*>{&blocks[2]});
  merged.merge(std::vector<const chain::DepartureBlock*>{&blocks[0], &blocks[1], &blocks[2]});
  EXPECT_GT(merged.parts(), 16U);
  std::vector<chain::Leaver> leavers;
  for (size_t part = 0; part < merged.parts(); ++part)
    std::ranges::copy(merged.part(part), std::back_inserter(leavers));
  ASSERT_EQ(leavers.size(), owners.size());
  for (size_t i = 0; const auto& [number, owner] : owners) {
    const chain::Leaver& frame = leavers[i++];
    ASSERT_EQ(frame.number, number);
    ASSERT_EQ(frame.record.size(), 1U);
    ASSERT_EQ(frame.record[0], owner);
    ASSERT_EQ(frame.marks, i % 100 == 0 ? chain::mark::dumped : 0);
  }

  const std::vector<u64> dropped{leavers.front().number, merged.part(9).front().number, leavers.back().number};
  for (const u64 number : {u64{1}, dropped[0], dropped[1], dropped[2], dropped[2] + 1}) merged.drop(number);
  std::vector<u64> found;
  merged.for_each_with(chain::mark::dropped, [&](const chain::Leaver& frame) { found.push_back(frame.number); });
  EXPECT_EQ(found, dropped);
}

}  // namespace
}  // namespace baleen::test
