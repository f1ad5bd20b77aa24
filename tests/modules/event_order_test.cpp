#include "modules/detect/event_order.hpp"

#include <gtest/gtest.h>

#include "support/harness.hpp"
#include "support/random.hpp"

namespace baleen::test {
namespace {

// Many events share a place, and a few places have more than a part takes.
TEST(EventOrder, IsThatOfOneStableSort) {
  Random random{1};
  EventOrder order;
  for (const u32 size : {20'000, 0, 5, 9000}) {
    std::vector<std::any> outputs(2, std::vector<EventParcel>(2));
    std::vector<const Event*> wanted;
    for (std::any& output : outputs) {
      for (EventParcel& parcel : std::any_cast<std::vector<EventParcel>&>(output)) {
        parcel.events.resize(size);
        for (Event& event : parcel.events) {
          event.place = {random.below(2), true, random.one_in(2) ? 77 : random.below(5000)};
          event.rule = random.below(3);
          wanted.push_back(&event);
        }
      }
    }
    std::ranges::stable_sort(wanted, {}, [](const Event* own) { return std::tie(own->place, own->rule); });
    EXPECT_TRUE(std::ranges::equal(order.sort(outputs), wanted, {}, &LogEntry::event)) << size;
  }
}

TEST(EventOrder, HoldsInAFloodThatIsWrittenWhileItIsJudged) {
  constexpr u32 sids = 10;
  std::string rules;
  for (u32 sid = 1; sid <= sids; ++sid) rules += rule(sid, "alert udp", "dsize:>0;");
  const Inspection seen = inspect(rules, pcap(traffic_of(std::vector(7000, udp_frame("x")))), Options{});
  ASSERT_EQ(seen.alerts.size(), 7000 * sids);
  for (u32 i = 0; i < seen.alerts.size(); ++i)
    ASSERT_EQ(std::pair(seen.alerts[i].packet, seen.alerts[i].sid), std::pair(u64{i / sids + 1}, i % sids + 1));
}

}  // namespace
}  // namespace baleen::test
