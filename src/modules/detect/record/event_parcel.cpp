#include "modules/detect/record/event_parcel.hpp"

#include <algorithm>
#include <tuple>

namespace baleen {

std::vector<LogEntry> in_packet_order(std::span<const std::any> outputs) {
  // Sorting by a copy spares each comparison two misses of the cache.
  struct Ranked {
    EventPlace place;
    Event::Kind kind;
    u32 rule;
    const Event* event;
    const u8* details;
  };
  std::vector<Ranked> ranked;
  for (const std::any& output : outputs) {
    for (const EventParcel& parcel : std::any_cast<const std::vector<EventParcel>&>(output)) {
      for (const Event& event : parcel.events) {
        ranked.push_back({event.place, event.kind, event.rule, &event,
                          event.details_at == Event::no_details ? nullptr : &parcel.details[event.details_at]});
      }
    }
  }
  // One thread made all the events of one kind at a place, so a stable sort keeps their transactions in order.
  std::ranges::stable_sort(ranked, {}, [](const Ranked& own) { return std::tie(own.place, own.kind, own.rule); });
  std::vector<LogEntry> entries;
  entries.reserve(ranked.size());
  for (const Ranked& own : ranked) entries.push_back({own.event, own.details});
  return entries;
}

}  // namespace baleen
