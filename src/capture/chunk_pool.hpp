#pragma once

#include <mutex>

#include "exec/memory.hpp"

namespace baleen {

// Buffers of one size for any thread. Fresh small pages cost more than decompressing into them, so the buffers lie in
// large pages, and are used again.
class ChunkPool {
 public:
  // The size is at most 2 MiB.
  explicit ChunkPool(u32 chunk_size) : chunk_size_{chunk_size} {}

  u32 chunk_size() const { return chunk_size_; }
  // The pool has to outlast it.
  std::shared_ptr<u8> take();

 private:
  void add_page(std::unique_lock<std::mutex>& lock);

  u32 chunk_size_;
  std::mutex mutex_;
  std::vector<Memory> slabs_;
  Span<u8> untouched_;
  std::vector<u8*> free_;
};

}  // namespace baleen
