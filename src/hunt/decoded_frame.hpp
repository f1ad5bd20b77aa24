#pragma once

#include "decode/decode_stages.hpp"

namespace baleen {

// Calls visit(packet) for a frame's packet, and for each that it carries in a tunnel. For work on the host alone.
template <class Visit>
void for_each_packet_in(const Record& record, const TunnelSettings& tunnels, const Visit& visit) {
  const u32 clock = 0;
  Packet packet = DecodePackets{{&record, 1}, {&clock, 1}}.undecoded(0);
  decode_layers(packet, {ChecksumTest::none, tunnels});
  for (visit(packet); packet.is_tunnel; visit(packet)) packet = open_tunnel(packet, tunnels);
}

}  // namespace baleen
