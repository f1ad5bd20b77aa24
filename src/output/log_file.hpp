#pragma once

#include <filesystem>
#include <memory>

#include "output/output_settings.hpp"

namespace baleen {

// A file, or a Unix socket on which something listens. Throws Error when it cannot be opened or written.
class LogFile {
 public:
  LogFile(const std::filesystem::path& folder, const LogFileSettings& settings);

  // The lines have been handed over when this returns, so a slow reader holds the run up and loses none.
  void write(std::string_view lines);

 private:
  void connect_socket();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  LogFileSettings::Kind kind_;
  std::shared_ptr<const int> descriptor_;
};

}  // namespace baleen
