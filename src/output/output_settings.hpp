#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/types.hpp"

namespace baleen {

struct LogFileSettings {
  enum class Kind : u8 { regular, stream_socket, datagram_socket };

  std::filesystem::path path;  // a relative one lies in the log folder
  bool append = true;
  Kind kind = Kind::regular;

  bool is_standard_output() const { return path == "/dev/stdout"; }
};

struct EveSettings {
  LogFileSettings file{"eve.json"};
  bool alerts = true;
  bool rule_metadata = true;             // alert.metadata
  bool packet = false;                   // the alerting frame, in base64
  std::optional<u16> community_id_seed;  // none: that id is not written
};

struct OutputSettings {
  std::filesystem::path folder = ".";
  std::vector<EveSettings> eve{EveSettings{}};
  std::vector<LogFileSettings> fast{{"fast.log"}};

  bool uses_standard_output() const {
    return std::ranges::any_of(eve, &LogFileSettings::is_standard_output, &EveSettings::file) ||
           std::ranges::any_of(fast, &LogFileSettings::is_standard_output);
  }
};

}  // namespace baleen
