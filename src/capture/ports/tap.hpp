#pragma once

#include "base/descriptor.hpp"

namespace baleen {

// Makes a TAP device, or takes one that is there, and brings it up. Each write to it is an Ethernet frame that the
// kernel receives. Needs privileges, and throws Error.
Descriptor open_tap(const std::string& name);

}  // namespace baleen
