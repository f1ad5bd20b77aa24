#pragma once

#include <chrono>

#include "exec/parallel.hpp"

namespace baleen {

// The time that a rule's evaluations took. On a GPU thousands run at once, so the longest matters more than the sum.
struct RuleCost {
  u64 evaluations = 0;
  u64 total_ns = 0;
  u64 longest_ns = 0;

  BALEEN_HD void add(u64 nanoseconds) {
    add_to(&evaluations, 1);
    add_to(&total_ns, nanoseconds);
    fetch_max(&longest_ns, nanoseconds);
  }
};

BALEEN_HD inline u64 now_ns() {
#ifdef __CUDA_ARCH__
  u64 time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
#else
  return static_cast<u64>(std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
#endif
}

}  // namespace baleen
