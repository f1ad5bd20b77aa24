#pragma once

#include "capture/ports/interface.hpp"
#include "capture/ports/packet_queue.hpp"
#include "capture/ports/port_settings.hpp"

namespace baleen {

// A socket for each of the interface's queues. They take its frames away from the kernel's own stack.
PacketQueues open_af_xdp(const PortSettings& port, const NetworkInterface& interface);

// Has each of these send on through one of those. Both were opened above, as inline ports.
void forward_af_xdp(PacketQueues& from, PacketQueues& to);

}  // namespace baleen
