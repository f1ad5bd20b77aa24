#include "modules/detect/event_order.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace baleen::test
