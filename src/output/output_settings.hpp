#pragma once

#include <filesystem>
#include <vector>

namespace baleen {

struct LogFileSettings {
  std::filesystem::path path;  // a relative one lies in the log folder
  bool append = true;
};

struct EveSettings {
  LogFileSettings file{"eve.json"};
  bool alerts = true;
  bool rule_metadata = true;  // alert.metadata
  bool packet = false;        // the alerting frame, in base64
};

struct OutputSettings {
  std::filesystem::path folder = ".";
  std::vector<EveSettings> eve{EveSettings{}};
  std::vector<LogFileSettings> fast{{"fast.log"}};
};

}  // namespace baleen
