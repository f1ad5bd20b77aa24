#include "hunt/alert_tally.hpp"

#include <gtest/gtest.h>

namespace baleen::test {
namespace {

// Every alert has a fresh source, and a third of them go to 10.0.0.1 and the rest to 10.0.0.2.
TEST(AlertTally, KeepsTheBusiestHostsThroughAFloodOfOthers) {
  constexpr u32 rounds = 1100;
  const RuleInfo rule{.sid = 7, .message = "flood"};
  std::vector<Event> events(3000);
  std::vector<LogEntry> entries;
  entries.reserve(events.size());
  for (const Event& event : events) entries.push_back({&event, nullptr, &rule});
  AlertTally tally;
  for (u64 round = 0, source = 0x2000'0000; round < rounds; ++round) {
    for (Event& event : events) {
      event.ends.ip_version = 4;
      event.ends.source = {0, ++source};
      event.ends.destination = {0, source % 3 == 0 ? 0x0a00'0001U : 0x0a00'0002U};
    }
    tally.add(entries);
  }
  std::string told;
  for (const auto& rows : {tally.top_rules(2), tally.top_hosts(2)}) {
    for (const AlertTally::Row& row : rows) told += std::to_string(row.alerts) + ' ' + row.name + ';';
  }
  EXPECT_EQ(told, "3300000 sid 7: flood;2200000 10.0.0.2;1100000 10.0.0.1;");
}

}  // namespace
}  // namespace baleen::test
