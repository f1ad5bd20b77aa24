#include "exec/host_threads.hpp"

#include <sched.h>

#include <atomic>
#include <future>
#include <vector>

namespace baleen {

u32 usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_on_all_cores(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next{0};
  const auto take_items = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  const size_t threads = lesser<size_t>(count, usable_cores());
  while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, take_items));
  take_items();
  for (std::future<void>& other : others) other.get();
}

}  // namespace baleen
