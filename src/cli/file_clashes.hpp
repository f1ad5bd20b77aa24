#pragma once

#include "cli/command_line.hpp"

namespace baleen {

// What is known only once the rules are loaded.
struct FilesOfRules {
  std::vector<std::filesystem::path> texts;
  std::vector<std::filesystem::path> data;   // that they read
  std::vector<std::filesystem::path> saved;  // datasets
};

[[noreturn]] void refuse_input(const std::filesystem::path& output);

// Throws Error if a run would write into a file that it reads, or a capture or a dataset into another output.
void refuse_clashing_files(const Command& command, const FilesOfRules& rules = {});

}  // namespace baleen
