#pragma once

#include "cli/command_line.hpp"

namespace baleen {

// False if a capture could not be read to its end, or a module counted a fault. Throws Error.
bool inspect_captures(const Command& command);

}  // namespace baleen
