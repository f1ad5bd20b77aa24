#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace baleen {

// SHA-256.
std::string digest_of(std::string_view bytes);

// The files that rules made Baleen read or look for. Compiled rules hold only while all of them stay as they were.
struct DataFiles {
  std::map<std::string, std::string> digests;  // by path; empty for a file that is not there

  bool is_readable(const std::filesystem::path& path);
  // `role` names the file in the Error that is thrown if it cannot be read.
  std::string read(const std::filesystem::path& path, std::string_view role);
  std::string read_text(const std::filesystem::path& path, std::string_view role);

  bool are_unchanged() const;
};

}  // namespace baleen
