#include "capture/chunk_pool.hpp"

namespace baleen {

std::shared_ptr<u8> ChunkPool::take() {
  constexpr u32 chunks_per_slab = 128;
  std::unique_lock lock{mutex_};
  if (free_.empty()) {
    u8* slab = slabs_.emplace_back(Backend::cpu, u64{chunks_per_slab} * chunk_size_).data();
    free_.reserve(slabs_.size() * chunks_per_slab);  // giving one back cannot fail
    for (u64 i = chunks_per_slab; i-- > 0;) free_.push_back(slab + i * chunk_size_);
  }
  u8* chunk = free_.back();
  free_.pop_back();
  lock.unlock();
  return {chunk, [this](u8* used) {
            const std::scoped_lock giving_back{mutex_};
            free_.push_back(used);
          }};
}

}  // namespace baleen
