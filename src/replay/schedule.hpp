#pragma once

#include <deque>
#include <vector>

#include "capture/capture_list.hpp"

namespace baleen {

// With neither rate, packets keep the gaps that they were recorded with. An infinite one leaves no gaps.
struct Pace {
  double bits_per_second = 0;
  double packets_per_second = 0;
};

// The Ethernet frames of captures, in memory, each with the time to send it. Throws Error.
class Schedule {
 public:
  // Frames between two hosts are all in one share, in their order.
  struct Share {
    std::vector<Bytes> frames;
    std::vector<double> seconds;
  };

  Schedule(const CaptureList& captures, const Pace& pace, u32 share_count);

  const std::vector<Share>& shares() const { return shares_; }
  u64 packets() const { return packets_; }
  u64 bytes() const { return bytes_; }
  // When a second round would start.
  double seconds() const { return seconds_; }

 private:
  Bytes keep(Bytes frame);

  std::deque<std::vector<u8>> blocks_;
  std::vector<Share> shares_;
  u64 packets_ = 0;
  u64 bytes_ = 0;
  double seconds_ = 0;
};

}  // namespace baleen
