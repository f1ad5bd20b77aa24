#pragma once

#include "capture/ports/packet_queue.hpp"

namespace baleen {

// The reader's side of a TPACKET_V3 ring, in which the kernel fills a block with frames and then hands it over whole.
class BlockRing {
 public:
  // It holds a frame of 64 KiB, and takes a fast link little time to fill.
  static constexpr u32 block_size = 128 * kib;

  BlockRing() = default;
  BlockRing(Span<u8> memory, u16 link_type) : memory_{memory}, link_type_{link_type} {}

  u32 receive(std::span<Held> places);
  void release(std::span<const Held> frames);
  double fill() const { return static_cast<double>(opened_ - freed_) / blocks(); }

 private:
  u32 blocks() const { return memory_.size() / block_size; }
  u8* block(u64 number) const { return &memory_[number % blocks() * block_size]; }
  void free_empty_blocks();

  Span<u8> memory_;
  u16 link_type_ = 0;
  u64 opened_ = 0;
  u64 freed_ = 0;
  u8* next_ = nullptr;  // in the last block that was opened
  u32 frames_left_ = 0;
};

}  // namespace baleen
