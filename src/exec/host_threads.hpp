#pragma once

#include <functional>
#include <vector>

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

// Spoils the bytes.
void touch_pages(void* start, size_t size);

// As `reserve`. One thread gets only about a GB of fresh pages a second, so those of a large vector are got by several.
template <class T>
void reserve_pages(std::vector<T>& items, size_t count) {
  if (count <= items.capacity()) return;
  items.reserve(greater(count, 2 * items.capacity()));
  touch_pages(items.data() + items.size(), (count - items.size()) * sizeof(T));
}

}  // namespace baleen
