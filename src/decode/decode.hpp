#pragma once

#include "capture/record.hpp"
#include "decode/ip.hpp"
#include "decode/link.hpp"
#include "decode/transport.hpp"

namespace baleen {

// Fills in the layers of a packet whose frame and link type are set. `fault` says why decoding stopped early.
BALEEN_HD inline void decode_layers(Packet& packet, bool validate_checksum) {
  Cursor in{{packet.frame, packet.frame_size}};
  const auto offset = [&] { return static_cast<u32>(in.rest.data() - packet.frame); };

  const u16 type = decode_link(in, packet);
  if (packet.fault != Counter::none) return;
  if (in.overrun || (type != ether_type::ipv4 && type != ether_type::ipv6)) {
    packet.fault = in.overrun ? Counter::link_header_cut : Counter::not_ip;
    return;
  }

  packet.ip_offset = static_cast<u16>(offset());
  packet.fault = type == ether_type::ipv4 ? decode_ipv4(in, packet) : decode_ipv6(in, packet);
  packet.transport_offset = packet.payload_offset = offset();
  if (packet.fault != Counter::none) return;

  if (packet.layer != Layer::fragment) packet.fault = decode_transport(in, packet, validate_checksum);
  if (packet.fault != Counter::none) return;
  packet.payload_offset = offset();
  packet.payload_size = in.rest.size();
}

}  // namespace baleen
