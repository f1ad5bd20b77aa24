#include "output/log_file.hpp"

#include <fmt/core.h>

#include <cerrno>

#include "base/error.hpp"

namespace baleen {

LogFile::LogFile(const std::filesystem::path& folder, const LogFileSettings& settings) : path_{folder / settings.path} {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the log folder {}: {}", folder.string(), error.message()));
  file_.open(path_, std::ios::binary | (settings.append ? std::ios::app : std::ios::trunc));
  check();
}

void LogFile::write(std::string_view text) {
  file_ << text << std::flush;
  check();
}

void LogFile::check() const {
  if (!file_) throw Error(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace baleen
