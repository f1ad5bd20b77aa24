#pragma once

#include <deque>

#include "capture/ports/packet_queue.hpp"
#include "exec/memory.hpp"

namespace baleen {

// The room that a frame takes when frames are packed. It keeps its place within 16 bytes, so that wide loads can move
// it.
BALEEN_HD inline u32 packed_size(Bytes frame) {
  return round_up(static_cast<u32>(reinterpret_cast<std::uintptr_t>(frame.data()) % 16) + frame.size(), 16U);
}

// The frames that one queue holds, numbered in the order in which they came and will leave. Each is first waiting, then
// taken into a batch, and then settled.
class Backlog {
 public:
  static constexpr u32 capacity = 128 * kib;

  explicit Backlog(Backend backend)
      : memory_{backend == Backend::gpu ? Memory::pinned(size) : Memory{Backend::cpu, size}} {}

  // As many of these as lie side by side.
  std::span<Held> stretch(u64 first, u64 end) const {
    return {reinterpret_cast<Held*>(memory_.data()) + first % capacity,
            lesser(end - first, capacity - first % capacity)};
  }
  Held& operator[](u64 number) const { return stretch(number, number + 1).front(); }

  u64 first_waiting() const { return taken_; }
  u64 end() const { return received_; }
  u64 waiting() const { return received_ - taken_; }
  u64 first_unsettled() const { return batches_.empty() ? taken_ : batches_.front(); }

  // Of the waiting frames before `end`.
  u32 bytes_up_to(u64 end) const {
    if (end == taken_) return 0;
    const Held& last = (*this)[end - 1];
    return last.packed_at + packed_size(last.record.frame) - (*this)[taken_].packed_at;
  }

  // After the last waiting frame of which this holds, given that it does of all before.
  template <class Test>
  u64 end_of_those(const Test& test) const {
    u64 low = taken_;
    for (u64 high = received_; low < high;) {
      const u64 middle = low + (high - low) / 2;
      if (test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void add(u32 count) { received_ += count; }
  void take_up_to(u64 end) { batches_.push_back(std::exchange(taken_, end)); }
  void settle_oldest_batch() { batches_.pop_front(); }
  void put_batches_back() {
    taken_ = first_unsettled();
    batches_.clear();
  }
  // They are settled as soon as all before them are.
  void skip_waiting() { taken_ = received_; }

 private:
  static constexpr u64 size = u64{capacity} * sizeof(Held);

  Memory memory_;
  u64 taken_ = 0;
  u64 received_ = 0;
  std::deque<u64> batches_;  // where each starts that is not yet settled
};

}  // namespace baleen
