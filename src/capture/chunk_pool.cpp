#include "capture/chunk_pool.hpp"

#include <utility>

namespace baleen {

// Threads that touch a fresh large page at once would each clear one, and all but the first in vain. So one thread
// touches it before the others get its chunks.
void ChunkPool::add_page(std::unique_lock<std::mutex>& lock) {
  constexpr u32 page_size = 2 * mib;
  constexpr u32 slab_size = 16 * page_size;
  if (untouched_.empty()) {
    u8* slab = slabs_.emplace_back(Backend::cpu, slab_size + page_size).data();
    untouched_ = {slab + (page_size - reinterpret_cast<std::uintptr_t>(slab) % page_size) % page_size, slab_size};
    free_.reserve(slabs_.size() * (slab_size / chunk_size_));  // giving one back cannot fail
  }
  const Span<u8> page = std::exchange(untouched_, untouched_.from(page_size)).first(page_size);
  lock.unlock();
  page[0] = 0;
  lock.lock();
  for (u32 i = page_size / chunk_size_; i-- > 0;) free_.push_back(&page[i * chunk_size_]);
}

std::shared_ptr<u8> ChunkPool::take() {
  std::unique_lock lock{mutex_};
  if (free_.empty()) add_page(lock);
  u8* chunk = free_.back();
  free_.pop_back();
  lock.unlock();
  return {chunk, [this](u8* used) {
            const std::scoped_lock giving_back{mutex_};
            free_.push_back(used);
          }};
}

}  // namespace baleen
