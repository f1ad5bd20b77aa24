#pragma once

#include "cli/command_line.hpp"

namespace baleen {

// Throws Error if a run would write into a file that it reads, or a capture into another output.
// `inputs` are the files that were read to make the command.
void refuse_clashing_files(const Command& command, std::vector<std::filesystem::path> inputs);

}  // namespace baleen
