#pragma once

#include <filesystem>
#include <string>

#include "base/types.hpp"

namespace baleen {

// How a live sensor is run and watched.
struct SensorSettings {
  struct Listener {
    std::string address;       // empty for none
    bool is_required = false;  // it was asked for, and is not just the default
  };

  std::string user;
  std::string group;
  std::filesystem::path pid_file;
  bool is_daemon = false;
  Listener commands;
  Listener metrics;
  u32 stats_seconds = 8;
};

}  // namespace baleen
