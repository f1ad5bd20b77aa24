#pragma once

#include <vector>

#include "modules/detect/event.hpp"

namespace baleen {

// What one slice sends back to the host. The events are in order only within each flow and kind.
struct EventParcel {
  std::vector<Event> events;
  std::vector<u8> details;
};

}  // namespace baleen
