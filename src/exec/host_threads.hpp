#pragma once

#include <functional>

#include "base/types.hpp"

namespace baleen {

// The cores that this process may run on.
u32 usable_cores();

// Calls work(i) for each i below `count`, on up to `most` threads and no more than there are cores. Throws what any
// call throws.
void run_on_cores(size_t most, size_t count, const std::function<void(size_t)>& work);
inline void run_on_all_cores(size_t count, const std::function<void(size_t)>& work) {
  run_on_cores(count, count, work);
}

}  // namespace baleen
