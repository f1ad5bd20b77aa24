#pragma once

#include "cli/command_line.hpp"

namespace baleen {

// Throws Error if a chain would write over a file that the run reads, or write one file twice.
void refuse_clashing_files(const Command& command);

}  // namespace baleen
