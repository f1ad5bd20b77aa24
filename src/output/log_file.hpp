#pragma once

#include <filesystem>
#include <fstream>

#include "output/output_settings.hpp"

namespace baleen {

// Throws Error when it cannot be opened or written.
class LogFile {
 public:
  LogFile(const std::filesystem::path& folder, const LogFileSettings& settings);

  // The text is in the file when this returns.
  void write(std::string_view text);

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace baleen
