#pragma once

#include "base/cursor.hpp"
#include "decode/packet.hpp"

// Each decoder leaves the cursor on exactly the payload, or gives the reason why it cannot.
namespace baleen {

// The value of the first option of a kind, or nothing.
BALEEN_HD inline Bytes find_tcp_option(Bytes options, u8 wanted) {
  Cursor in{options};
  for (u8 kind = in.byte(); kind != 0; kind = in.byte()) {
    if (kind == 1) continue;
    const Bytes value = in.take(in.byte() - 2U);
    if (kind == wanted) return value;
  }
  return {};
}

BALEEN_HD inline Counter decode_tcp(Cursor& in, Packet& packet) {  // RFC 9293
  constexpr u8 window_scale_option = 3;
  const u16 source_port = in.be16();
  const u16 destination_port = in.be16();
  TcpSummary tcp{in.be32(), in.be32(), 0, 0, TcpSummary::no_scale};
  const u32 header_size = (in.byte() >> 4) * 4U;
  tcp.flags = in.byte();
  tcp.window = in.be16();
  in.skip(4);
  const Bytes options = in.take(header_size - 20);
  if (in.overrun) return Counter::tcp_header_invalid;
  if ((tcp.flags & tcp_flag::syn) != 0) {
    const Bytes scale = find_tcp_option(options, window_scale_option);
    if (scale.size() == 1) tcp.window_scale = lesser<u8>(scale[0], 14);
  }
  packet.layer = Layer::tcp;
  packet.tcp = tcp;
  packet.ends.has_ports = true;
  packet.ends.source_port = source_port;
  packet.ends.destination_port = destination_port;
  return Counter::none;
}

BALEEN_HD inline Counter decode_udp(Cursor& in, Packet& packet) {  // RFC 768
  const u16 source_port = in.be16();
  const u16 destination_port = in.be16();
  const u32 size = in.be16();
  in.skip(2);
  if (in.overrun || size - 8 > in.rest.size() + packet.snapped) return Counter::udp_header_invalid;
  in.rest = in.rest.first(size - 8);
  packet.snapped = static_cast<u16>(size - 8 - in.rest.size());
  packet.layer = Layer::udp;
  packet.ends.has_ports = true;
  packet.ends.source_port = source_port;
  packet.ends.destination_port = destination_port;
  return Counter::none;
}

BALEEN_HD inline Counter decode_icmp(Cursor& in, Packet& packet) {  // RFC 792, RFC 4443
  const IcmpSummary icmp{in.byte(), in.byte()};
  in.skip(6);
  if (in.overrun) return Counter::icmp_header_invalid;
  packet.layer = Layer::icmp;
  packet.icmp = icmp;
  return Counter::none;
}

BALEEN_HD inline Counter decode_sctp(Cursor& in, Packet& packet) {  // RFC 9260; its chunks are the payload
  Cursor header{in.take(12)};
  if (in.overrun) return Counter::other_header_cut;
  packet.layer = Layer::sctp;
  packet.ends.has_ports = true;
  packet.ends.source_port = header.be16();
  packet.ends.destination_port = header.be16();
  return Counter::none;
}

BALEEN_HD inline Counter decode_esp(Cursor& in, Packet& packet) {  // RFC 4303
  Cursor header{in.take(8)};
  if (in.overrun) return Counter::other_header_cut;
  packet.layer = Layer::esp;
  packet.security_parameters_index = header.be32();
  return Counter::none;
}

BALEEN_HD inline Counter decode_transport(Cursor& in, Packet& packet) {
  const u8 protocol = packet.ends.protocol;
  if (protocol == ip_protocol::tcp) return decode_tcp(in, packet);
  if (protocol == ip_protocol::udp) return decode_udp(in, packet);
  if (protocol == (packet.ends.ip_version == 4 ? ip_protocol::icmp : ip_protocol::icmpv6))
    return decode_icmp(in, packet);
  if (protocol == ip_protocol::sctp) return decode_sctp(in, packet);
  return protocol == ip_protocol::esp ? decode_esp(in, packet) : Counter::transport_unknown;
}

}  // namespace baleen
