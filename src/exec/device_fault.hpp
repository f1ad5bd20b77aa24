#pragma once

#include "base/error.hpp"
#include "exec/memory.hpp"

namespace baleen {

// The GPU is missing, is too small, or has failed. The CPU could still do the work.
class DeviceFault : public Error {
 public:
  using Error::Error;
};

// Throws DeviceFault. On a GPU a kernel traps, which leaves the card as a real fault does: unusable by this process.
void fail_on_purpose(Backend backend);

namespace gpu {
void trap();
}  // namespace gpu

}  // namespace baleen
