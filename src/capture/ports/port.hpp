#pragma once

#include <functional>
#include <optional>

#include "capture/ports/frame_filter.hpp"
#include "capture/ports/interface.hpp"
#include "capture/ports/packet_queue.hpp"
#include "capture/ports/port_settings.hpp"

namespace baleen {

// An open interface, or a queue of netfilter.
struct Port {
  using Send = std::function<bool(Bytes frame)>;  // false if it could not

  std::string name;
  bool is_interface = true;
  u32 megabits = 0;  // 0 if unknown
  std::optional<cpu_set_t> near_cores;
  FrameFilter filter;  // unless the kernel applies it
  PacketQueues queues;
  // For frames of the sensor's own, in the form that the port's have. They are empty where it cannot send.
  Send send_back;
  Send send_on;
  int index = 0;  // of an interface

  bool has_gone() const;
};

// Needs privileges, and starts no thread. Throws Error.
std::vector<Port> open_ports(const LiveSettings& settings);

}  // namespace baleen
