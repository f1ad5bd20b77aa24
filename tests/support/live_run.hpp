#pragma once

#include <memory>

#include "base/port_counts.hpp"
#include "support/harness.hpp"

namespace baleen::test {

// The same frames a microsecond apart, ending about now, so that a live run and a capture see the same timeouts.
Traffic just_now(Traffic traffic);

// A live sensor whose queues are in memory. Frames are dealt out to them in turn.
class LiveRun {
 public:
  struct Shape {
    u32 queues = 1;
    u32 slot_size = 16;   // each frame takes up a multiple of this
    u32 room = 64 * kib;  // in frames, for each queue
    std::string filter;
  };

  // The sensor is inline if prevention is on.
  LiveRun(const std::string& rules, const Traffic& traffic, const Options& options, const Shape& shape);
  ~LiveRun();

  // These wait until it is done.
  void send(u32 frames);
  void reload(const std::string& rules);
  // Sends the rest, and ends the input.
  Inspection finish();

  // The numbers of the frames that did not leave, such as "4 6".
  std::string blocked() const;
  PortCounts counts() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace baleen::test
