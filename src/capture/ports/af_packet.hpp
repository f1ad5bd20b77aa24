#pragma once

#include "capture/ports/frame_filter.hpp"
#include "capture/ports/interface.hpp"
#include "capture/ports/packet_queue.hpp"
#include "capture/ports/port_settings.hpp"

namespace baleen {

// Rings of blocks, each of which is handed over when it is full or has been open for `block_ms`. The kernel filters.
PacketQueues open_passive_af_packet(const PortSettings& port, const NetworkInterface& interface,
                                    const FrameFilter& filter, u32 block_ms);

// Rings with a slot for each frame, which hand it over at once. A block would hold it for a millisecond or more.
PacketQueues open_inline_af_packet(const PortSettings& port, const NetworkInterface& interface,
                                   const NetworkInterface& other);

}  // namespace baleen
