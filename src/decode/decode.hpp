#pragma once

#include "decode/checksum.hpp"
#include "decode/ip.hpp"
#include "decode/transport.hpp"
#include "decode/tunnel.hpp"
#include "exec/parallel.hpp"

namespace baleen {

// Moves the cursor from the IP header to what that carries.
BALEEN_HD inline void decode_ip(Cursor& in, u16 type, Packet& packet) {
  const auto offset = [&] { return static_cast<u32>(in.rest.data() - packet.frame); };
  if (packet.fault != Counter::none) return;
  if (in.overrun || !is_ip(type)) {
    packet.fault = in.overrun ? Counter::link_header_cut : Counter::not_ip;
    return;
  }

  packet.ip_offset = static_cast<u16>(offset());
  packet.fault = type == ether_type::ipv4 ? decode_ipv4(in, packet) : decode_ipv6(in, packet);
  packet.transport_offset = packet.payload_offset = offset();
  if (packet.layer == Layer::fragment && packet.snapped != 0) {
    packet.layer = Layer::link;
    packet.fault = Counter::ip_payload_cut;
  }
  if (packet.layer == Layer::link) packet.ends = {.depth = packet.ends.depth};
}

BALEEN_HD inline void decode_ip_payload(Cursor& in, Packet& packet) {
  if (packet.fault != Counter::none) return;
  if (packet.layer != Layer::fragment) packet.fault = decode_transport(in, packet);
  if (packet.fault != Counter::none && packet.fault != Counter::transport_unknown) return;
  packet.payload_offset = static_cast<u32>(in.rest.data() - packet.frame);
  packet.payload_size = in.rest.size();
}

// Decodes from the IP header on, at which the cursor stands.
BALEEN_HD inline void decode_network(Cursor in, u16 type, Packet& packet) {
  decode_ip(in, type, packet);
  decode_ip_payload(in, packet);
}

// What a tunnel carries, decoded but not yet examined. Its layer is `link` if that is no IP packet.
BALEEN_HD BALEEN_OUTLINE inline Packet decode_inner(const Packet& outer, Tunnel tunnel) {
  Cursor in{outer.payload()};
  const u16 carried = decode_tunnel(in, tunnel, outer);
  Packet inner{in.rest.data(), outer.number, outer.time_us, outer.clock};
  const u16 type = decode_shims(in, carried, inner);
  // As in Suricata, only what GRE and Geneve carry keeps its link header.
  const bool keeps_link = (tunnel == Tunnel::gre || tunnel == Tunnel::geneve) &&
                          (carried == ether_type::ethernet || carried == ether_type::ppp);
  if (!keeps_link) inner.frame = in.rest.data();
  inner.link_type = !keeps_link ? link_type::raw_ip : carried == ether_type::ppp ? link_type::ppp : link_type::ethernet;
  inner.frame_size = static_cast<u32>(in.rest.end() - inner.frame);
  inner.wire_size = inner.frame_size + outer.snapped;
  inner.came_by = tunnel;
  inner.ends.depth = outer.ends.depth + 1;
  decode_network(in, type, inner);
  return inner;
}

// A payload that is not a whole IP packet stays an ordinary one, so that a tunnel's port hides nothing.
BALEEN_HD inline void recognise_tunnel(Packet& packet, const TunnelSettings& settings) {
  if (const Tunnel tunnel = likely_tunnel(packet, settings); tunnel != Tunnel::none) {
    const Packet inner = decode_inner(Packet{packet}, tunnel);  // a copy, which lets a GPU keep the rest in registers
    const bool has_payload = inner.fault == Counter::none || inner.fault == Counter::transport_unknown;
    packet.is_tunnel = has_payload && inner.ends.depth <= most_tunnels;
    if (has_payload) packet.fault = packet.is_tunnel ? Counter::none : Counter::tunnel_too_deep;
  }
  if (packet.layer == Layer::ip && !packet.is_tunnel) packet.payload_size = 0;
}

// The checksum of what it gives is not yet tested.
BALEEN_HD inline Packet open_tunnel(const Packet& outer, const TunnelSettings& settings) {
  Packet inner = decode_inner(outer, likely_tunnel(outer, settings));
  recognise_tunnel(inner, settings);
  return inner;
}

BALEEN_HD inline void examine(Packet& packet, const DecodeSettings& settings) {
  recognise_tunnel(packet, settings.tunnels);
  packet.bad_checksum = has_bad_checksum(packet, settings.checksums);
}

// Fills in the layers of a packet whose frame and link type are set. `fault` says why decoding stopped early.
BALEEN_HD inline void decode_layers(Packet& packet, const DecodeSettings& settings) {
  Cursor in{{packet.frame, packet.frame_size}};
  const u16 type = decode_shims(in, decode_link(in, packet), packet);
  decode_network(in, type, packet);
  examine(packet, settings);
}

BALEEN_HD inline void count_faults(const Packet& packet, Tally tally) {
  if (packet.fault != Counter::none) tally.add(packet.fault);
  if (packet.bad_checksum) tally.add(Counter::tcp_checksum_bad);
  if (packet.layer != Layer::link && !packet.is_tunnel) tally.add(Counter::snapped, packet.snapped);
}

}  // namespace baleen
