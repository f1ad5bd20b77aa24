#pragma once

#include <any>
#include <span>
#include <vector>

#include "modules/detect/log_entry.hpp"

namespace baleen {

// What one slice sends back to the host. The events are in order only within each flow and kind.
struct EventParcel {
  std::vector<Event> events;
  std::vector<u8> details;
};

// Each output is a lane's std::vector<EventParcel>, which the entries point into.
std::vector<LogEntry> in_packet_order(std::span<const std::any> outputs);

}  // namespace baleen
