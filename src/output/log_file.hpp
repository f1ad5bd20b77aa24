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
  // Those that were left out, since no datagram holds them.
  size_t oversized_lines() const { return oversized_lines_; }

 private:
  void connect_socket();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  LogFileSettings::Kind kind_;
  std::shared_ptr<const int> descriptor_;
  size_t oversized_lines_ = 0;
};

}  // namespace baleen
