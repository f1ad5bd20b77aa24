#pragma once

#include "cli/command_line.hpp"

namespace baleen {

// The life of a live sensor's process, which must have no other thread yet. False if it ends with a fault. Throws
// Error.
bool watch_links(const Command& command);

}  // namespace baleen
