#pragma once

#include <CLI/App.hpp>

#include "hunt/hunt_settings.hpp"

namespace baleen {

struct HuntFlags {
  HuntSettings settings;
  std::vector<std::filesystem::path> logs;  // for merge and report
  std::filesystem::path target;             // the same
  bool merges = false;
  bool reports = false;

  void add_to(CLI::App& app);
  void add_commands(CLI::App& app);

  // The first of those that were given, or else empty.
  std::string any_given() const;
};

// A shell makes `-r a b` of `-r *.pcap`. This puts a flag before each.
void repeat_capture_flag(std::vector<std::string>& arguments);

}  // namespace baleen
