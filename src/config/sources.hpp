#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/node.hpp"

namespace baleen::config {

// Each member overrides those before it.
struct Sources {
  std::filesystem::path file;  // empty: the stock values
  std::vector<std::filesystem::path> includes;
  std::vector<std::string> assignments;  // key=value
};

// Throws Error.
Node load(const Sources& sources, std::vector<std::filesystem::path>* files_read = nullptr);

}  // namespace baleen::config
