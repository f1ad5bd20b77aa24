#pragma once

#include <string>

#include "replay/schedule.hpp"

namespace baleen {

struct ReplaySettings {
  std::string interface;
  Pace pace;
  u32 rounds = 1;
  u32 threads = 1;
};

struct ReplayResult {
  u64 packets = 0;  // with those that were not sent
  u64 bytes = 0;
  u64 unsent = 0;
  double seconds = 0;
  double planned_seconds = 0;
};

// Sends captures out of an interface. Throws Error.
ReplayResult replay(const CaptureList& captures, const ReplaySettings& settings);

}  // namespace baleen
