#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "base/verdict.hpp"
#include "capture/record.hpp"

namespace baleen {

// A frame that a queue holds until it is released.
struct alignas(16) Held {
  Record record;
  u32 token = 0;  // the queue's own

  // The engine's.
  u32 packed_at = 0;  // counts the room that all earlier frames would take side by side, and wraps
  u32 lap = 0;        // counts the frames so far that lay below the one before
  bool is_filtered = false;
  bool is_blocked = false;
  bool is_replaced = false;  // its frame then lies outside the ring, until it is released
  Rejection rejection = Rejection::none;
};

// The clock by which the kernel stamps packets.
inline u64 wall_clock_us() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

// One ring of packets from the kernel. One thread calls it, and no call waits. Failures throw Error.
class PacketQueue {
 public:
  PacketQueue() = default;
  PacketQueue(const PacketQueue&) = delete;
  PacketQueue& operator=(const PacketQueue&) = delete;
  virtual ~PacketQueue() = default;

  // Whole pages, in which all frames lie.
  virtual Span<u8> memory() const = 0;
  // It wakes those who wait on it whenever frames come.
  virtual int descriptor() const = 0;
  // How long after its stamp a frame may take to be received.
  virtual u64 delay_us() const { return 0; }

  // Whether the kernel says that it has taken frames which have not been received yet.
  virtual bool is_owed_frames() { return false; }

  // Opening a queue needs privileges, and these do not. After `stop`, what has come can still be received.
  virtual void start() = 0;
  virtual void stop() = 0;

  // Gives how many places it has filled.
  virtual u32 receive(std::span<Held> places) = 0;
  // Takes back the oldest frames. An inline queue sends on those that are not blocked, and gives how many it could not.
  virtual u32 release(std::span<const Held> frames) = 0;

  // The share of its room that is taken by frames that were received and are not released.
  virtual double fill() const = 0;
  // Since the start.
  virtual u64 kernel_drops() = 0;
};

using PacketQueues = std::vector<std::unique_ptr<PacketQueue>>;

}  // namespace baleen
