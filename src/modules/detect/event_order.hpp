#pragma once

#include <any>
#include <span>

#include "modules/detect/log_entry.hpp"
#include "modules/detect/record/event_parcel.hpp"

namespace baleen {

// Puts the events of all lanes in packet order. Many are dealt into parts by their places, and sorted side by side.
class EventOrder {
 public:
  // Each output is a lane's std::vector<EventParcel>, which the entries point into. They last until the next call.
  std::span<LogEntry> sort(std::span<const std::any> outputs);

 private:
  // Sorting by a copy spares each comparison two misses of the cache.
  struct Ranked {
    EventPlace place;
    Event::Kind kind;
    u32 rule;
    const Event* event;
    const u8* details;
  };

  // Some of a parcel's events.
  struct Chunk {
    const EventParcel* parcel;
    std::span<const Event> events;
    std::vector<size_t> by_part;  // how many it has for each, and then where the next goes
  };

  static std::vector<Chunk> cut(std::span<const std::any> outputs);
  static std::vector<EventPlace> choose_borders(std::span<const Chunk> chunks, size_t count);

  // They only grow, since fresh pages would cost as much as the sorting.
  std::vector<Ranked> ranked_;
  std::vector<LogEntry> entries_;
};

}  // namespace baleen
