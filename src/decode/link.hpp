#pragma once

#include "base/cursor.hpp"
#include "decode/packet.hpp"

// Each decoder takes its header off the cursor and gives the EtherType of what follows.
namespace baleen {

namespace ether_type {
constexpr u16 unknown = 0;
constexpr u16 ipv4 = 0x0800;
constexpr u16 ipv6 = 0x86dd;
}  // namespace ether_type

BALEEN_HD inline u16 decode_vlans(Cursor& in, u16 type, Packet& packet) {
  const auto is_tag = [&] { return type == 0x8100 || type == 0x88a8 || type == 0x9100; };
  BALEEN_UNROLL
  for (u16& id : packet.ends.vlans) {
    if (!is_tag()) return type;
    id = in.be16() & 0x0fff;
    ++packet.ends.vlan_count;
    type = in.be16();
  }
  if (is_tag()) packet.fault = Counter::vlan_too_deep;
  return type;
}

BALEEN_HD inline u16 type_by_ip_version(const Cursor& in) {
  if (in.rest.empty()) return ether_type::unknown;
  return in.rest[0] >> 4 == 6 ? ether_type::ipv6 : ether_type::ipv4;
}

BALEEN_HD inline u16 decode_ppp(Cursor& in) {  // RFC 1661; all but the protocol's odd last byte may be left out
  if (Cursor{in.rest}.be16() == 0xff03) in.skip(2);
  u32 protocol = in.byte();
  if (protocol % 2 == 0) protocol = protocol << 8 | in.byte();
  if (protocol == 0x0021) return ether_type::ipv4;
  return protocol == 0x0057 ? ether_type::ipv6 : ether_type::unknown;
}

BALEEN_HD inline u16 decode_link(Cursor& in, Packet& packet) {
  switch (packet.link_type) {
    case 1:  // Ethernet
      in.skip(12);
      return decode_vlans(in, in.be16(), packet);
    case 113:  // Linux cooked
      in.skip(14);
      return decode_vlans(in, in.be16(), packet);
    case 276: {  // Linux cooked, version 2
      const u16 type = in.be16();
      in.skip(18);
      return decode_vlans(in, type, packet);
    }
    case 0:  // the BSD loopbacks, whose numbers for IPv6 differ from system to system
    case 108:
      in.skip(4);
      return type_by_ip_version(in);
    case 12:  // raw IP
    case 14:
    case 101:
    case 228:
    case 229:
      return type_by_ip_version(in);
    case 9:
      return decode_ppp(in);
    default:
      packet.fault = Counter::link_type_unknown;
      return ether_type::unknown;
  }
}

}  // namespace baleen
