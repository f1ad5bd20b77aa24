#pragma once

#include "capture/ports/interface.hpp"

namespace baleen {

// A program on an interface that gives the frames of each of its queues to a socket of AF_XDP. The kernel takes it off
// when this goes, or the process does. Throws Error.
class XdpSteering {
 public:
  XdpSteering(const NetworkInterface& interface, std::span<const int> sockets);

 private:
  Descriptor link_;
};

}  // namespace baleen
