#pragma once

#include <vector>

#include "capture/ports/block_ring.hpp"
#include "capture/ports/sockets.hpp"
#include "replay/schedule.hpp"

namespace baleen::bench {

// Frames in the blocks of a TPACKET_V3 ring that holds them all. A block is handed over when a card at the given rate
// would have filled it, so a sensor that falls behind loses nothing, and shows it in its delays.
class FilledRing final : public PacketQueue {
 public:
  // The share's times are those at 1 Gbit/s.
  explicit FilledRing(const Schedule::Share& share);

  void rewind(double gbps, u64 start_us);
  bool is_done() const { return __atomic_load_n(&frames_left_, __ATOMIC_ACQUIRE) == 0; }
  // How many frames were held for each number of microseconds; the last counts all longer.
  const std::vector<u32>& delays() const { return delays_; }
  u64 last_release_us() const { return last_release_us_; }

  Span<u8> memory() const override { return memory_.bytes(); }
  int descriptor() const override { return *timer_; }
  u64 delay_us() const override { return static_cast<u64>(longest_block_us_ / gbps_) + 1; }
  void start() override {}
  void stop() override {}
  u32 receive(std::span<Held> places) override;
  u32 release(std::span<const Held> frames) override;
  double fill() const override;
  u64 kernel_drops() override { return 0; }

 private:
  u64 on_clock(double us_at_one_gbps) const { return start_us_ + static_cast<u64>(us_at_one_gbps / gbps_); }

  Mapping memory_;
  Descriptor timer_;
  std::vector<double> block_ends_us_;
  double longest_block_us_ = 0;
  u64 frames_;

  double gbps_ = 1;
  u64 start_us_ = 0;
  BlockRing blocks_;
  u32 handed_over_ = 0;
  u64 frames_left_ = 0;
  u64 last_release_us_ = 0;
  std::vector<u32> delays_;
};

}  // namespace baleen::bench
