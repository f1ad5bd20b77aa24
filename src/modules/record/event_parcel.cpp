#include "modules/record/event_parcel.hpp"

#include <algorithm>
#include <tuple>

namespace baleen {

std::vector<LogEntry> in_packet_order(std::span<const std::any> outputs) {
  std::vector<LogEntry> entries;
  for (const std::any& output : outputs) {
    for (const EventParcel& parcel : std::any_cast<const std::vector<EventParcel>&>(output)) {
      for (const Event& event : parcel.events)
        entries.push_back(
            {&event, event.details_at == Event::no_details ? nullptr : &parcel.details[event.details_at]});
    }
  }
  // One thread made all the events of one kind at a place, so a stable sort keeps their transactions in order.
  std::ranges::stable_sort(entries, {}, [](const LogEntry& entry) {
    return std::tie(entry.event->place, entry.event->kind, entry.event->rule);
  });
  return entries;
}

}  // namespace baleen
