#pragma once

#include "decode/decode_settings.hpp"
#include "decode/link.hpp"

// Each decoder takes a tunnel's header off the cursor and gives the EtherType of what it carries.
namespace baleen {

BALEEN_HD inline u16 decode_erspan(Cursor& in) {  // types II and III
  const u32 version = in.byte() >> 4;
  in.skip(7);
  if (version == 1) return ether_type::ethernet;
  const u32 flags = in.be32();
  if (flags % 2 != 0) in.skip(8);
  const u32 frame_type = flags >> 10 & 31;
  if (version != 2 || (frame_type != 0 && frame_type != 2)) return ether_type::unknown;
  return frame_type == 0 ? ether_type::ethernet : type_by_ip_version(in);
}

BALEEN_HD inline u16 decode_gre(Cursor& in) {  // RFC 2890; version 1 is PPTP's, RFC 2637
  constexpr u16 has_checksum = 0x8000, has_routing = 0x4000, has_key = 0x2000, has_sequence = 0x1000, has_ack = 0x80;
  constexpr u16 erspan = 0x88be, erspan_iii = 0x22eb;
  const u16 flags = in.be16();
  const u16 type = in.be16();
  const u32 version = flags & 7;
  if (version > 1 || (flags & has_routing) != 0) return ether_type::unknown;
  const auto word_if = [&](u16 flag) { return (flags & flag) != 0 ? 4U : 0U; };
  in.skip(word_if(has_checksum) + word_if(has_key) + word_if(has_sequence) + (version == 1 ? word_if(has_ack) : 0));
  if (type == erspan && (flags & has_sequence) == 0) return ether_type::ethernet;  // type I has no header
  return type == erspan || type == erspan_iii ? decode_erspan(in) : type;
}

BALEEN_HD inline u16 decode_vxlan(Cursor& in) {  // RFC 7348, and its generic protocol extension
  constexpr u32 has_identifier = 0x08000000, names_protocol = 0x04000000;
  const u32 flags = in.be32();
  in.skip(4);
  if ((flags & has_identifier) == 0) return ether_type::unknown;
  const u32 protocol = (flags & names_protocol) != 0 ? flags & 0xff : 3;
  if (protocol == 1 || protocol == 2) return type_by_ip_version(in);
  return protocol == 3 ? ether_type::ethernet : ether_type::unknown;
}

BALEEN_HD inline u16 decode_geneve(Cursor& in) {  // RFC 8926
  const u32 version_and_words = in.byte();
  const u16 type = type_after(in, 1);
  in.skip(4 + 4 * (version_and_words & 0x3f));
  return version_and_words >> 6 == 0 ? type : ether_type::unknown;
}

// RFC 4380. It has no header of its own to know it by, so the IPv6 packet has to fill the datagram.
BALEEN_HD inline u16 decode_teredo(Cursor& in, u32 snapped) {
  constexpr u16 origin = 0, authentication = 1;
  if (Cursor{in.rest}.be16() == authentication) {
    in.skip(2);
    const u32 identifier_size = in.byte();
    in.skip(identifier_size + in.byte() + 9);
  }
  if (Cursor{in.rest}.be16() == origin) in.skip(8);
  const bool fills = Cursor{in.rest.from(4)}.be16() + 40U == in.rest.size() + snapped;
  return fills ? ether_type::ipv6 : ether_type::unknown;
}

BALEEN_HD inline u16 decode_gtp(Cursor& in) {  // 3GPP TS 29.281
  constexpr u8 version_1 = 3, has_extension = 4, has_options = 7, user_data = 255;
  const u8 flags = in.byte();
  if (flags >> 4 != version_1 || in.byte() != user_data) return ether_type::unknown;
  in.skip(6);
  const u32 options = (flags & has_options) != 0 ? in.be32() : 0;
  for (u32 next = (flags & has_extension) != 0 ? options & 0xff : 0; next != 0; next = in.byte())
    in.skip(4U * in.byte() - 2);
  return type_by_ip_version(in);
}

// By its protocol and ports alone.
BALEEN_HD inline Tunnel likely_tunnel(const Packet& packet, const TunnelSettings& settings) {
  const Endpoints& ends = packet.ends;
  if (packet.layer == Layer::ip) {
    if (ends.protocol == ip_protocol::gre) return Tunnel::gre;
    if (ends.protocol != ip_protocol::ipv4 && ends.protocol != ip_protocol::ipv6) return Tunnel::none;
    return ends.ip_version == 4 ? Tunnel::in_ipv4 : Tunnel::in_ipv6;
  }
  if (packet.layer != Layer::udp) return Tunnel::none;
  if (settings.vxlan.has(ends.destination_port)) return Tunnel::vxlan;
  if (settings.geneve.has(ends.destination_port)) return Tunnel::geneve;
  if (settings.gtp.has(ends.destination_port)) return Tunnel::gtp;
  const bool on_port = settings.teredo.has(ends.source_port) || settings.teredo.has(ends.destination_port);
  return on_port ? Tunnel::teredo : Tunnel::none;
}

BALEEN_HD inline u16 decode_tunnel(Cursor& in, Tunnel tunnel, const Packet& outer) {
  switch (tunnel) {
    case Tunnel::gre:
      return decode_gre(in);
    case Tunnel::vxlan:
      return decode_vxlan(in);
    case Tunnel::geneve:
      return decode_geneve(in);
    case Tunnel::teredo:
      return decode_teredo(in, outer.snapped);
    case Tunnel::gtp:
      return decode_gtp(in);
    default:
      return outer.ends.protocol == ip_protocol::ipv4 ? ether_type::ipv4 : ether_type::ipv6;
  }
}

}  // namespace baleen
