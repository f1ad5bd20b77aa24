#pragma once

#include "capture/ports/packet_queue.hpp"
#include "capture/ports/port_settings.hpp"

namespace baleen {

// One queue, whose every call needs CAP_NET_ADMIN. If it fails open, the kernel lets through what does not fit.
PacketQueues open_nfqueue(const PortSettings& port, bool fails_open);

}  // namespace baleen
