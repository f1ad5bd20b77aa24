#pragma once

#include <deque>
#include <mutex>

#include "capture/capture_file.hpp"
#include "exec/executor.hpp"

namespace baleen {

// Brings pieces of a capture into the back end's memory. For a GPU, several threads each read into a small pinned
// buffer and send it on: one thread reads about a tenth of what the link carries.
class PieceLoader {
 public:
  PieceLoader(Backend backend, u32 threads, u32 largest_piece);

  // For a GPU, callers take turns, so that the piece that is needed first has all the couriers.
  // Couriers spin while the link is full, so few go if other threads need the cores to decompress.
  void load(const CaptureBytes& source, u64 offset, Span<u8> target, bool spares_cores = false);

 private:
  struct Courier {
    explicit Courier(u32 size) : staging{Memory::pinned(size)} {}

    Executor executor{Backend::gpu};
    Memory staging;
    std::mutex busy;
  };

  u32 part_size_;
  std::mutex turn_;
  std::deque<Courier> couriers_;
};

}  // namespace baleen
