#pragma once

#include "base/cursor.hpp"
#include "decode/packet.hpp"

// Each decoder takes its header off the cursor and gives the EtherType of what follows.
namespace baleen {

namespace ether_type {
constexpr u16 unknown = 0;
constexpr u16 ipv4 = 0x0800;
constexpr u16 ethernet = 0x6558;
constexpr u16 ipv6 = 0x86dd;
constexpr u16 ppp = 0x880b;
constexpr u16 mpls = 0x8847;
constexpr u16 mpls_multicast = 0x8848;
constexpr u16 pppoe = 0x8864;
constexpr u16 backbone = 0x88e7;  // provider backbone bridging
constexpr u16 vn_tag = 0x8926;
constexpr u16 e_tag = 0x893f;
constexpr u16 service_header = 0x894f;
}  // namespace ether_type

constexpr u16 longest_llc_frame = 1500;

namespace link_type {
constexpr u16 loopback = 0;
constexpr u16 ethernet = 1;
constexpr u16 ppp = 9;
constexpr u16 raw_ip = 101;
constexpr u16 cisco_hdlc = 104;
constexpr u16 linux_cooked = 113;
constexpr u16 linux_cooked_2 = 276;
}  // namespace link_type

constexpr u32 most_shims = 32;
constexpr u32 mpls_bottom_of_stack = 0x100;

BALEEN_HD inline bool is_vlan(u16 type) { return type == 0x8100 || type == 0x88a8 || type == 0x9100; }
BALEEN_HD inline bool is_mpls(u16 type) { return type == ether_type::mpls || type == ether_type::mpls_multicast; }
BALEEN_HD inline bool is_ip(u16 type) { return type == ether_type::ipv4 || type == ether_type::ipv6; }

BALEEN_HD inline u16 type_by_ip_version(const Cursor& in) {
  if (in.rest.empty()) return ether_type::unknown;
  return in.rest[0] >> 4 == 6 ? ether_type::ipv6 : ether_type::ipv4;
}

BALEEN_HD inline u16 decode_vlan(Cursor& in, Packet& packet) {  // IEEE 802.1Q
  const u16 id = in.be16() & 0x0fff;
  if (packet.ends.vlan_count == most_vlans) {
    packet.fault = Counter::vlan_too_deep;
    return ether_type::unknown;
  }
  BALEEN_UNROLL
  for (u32 i = 0; i < most_vlans; ++i) {
    if (i == packet.ends.vlan_count) packet.ends.vlans[i] = id;
  }
  ++packet.ends.vlan_count;
  return in.be16();
}

BALEEN_HD inline u32 take_ppp_protocol(Cursor& in) {  // RFC 1661; all but its odd last byte may be left out
  if (Cursor{in.rest}.be16() == 0xff03) in.skip(2);
  const u32 first = in.byte();
  return first % 2 == 0 ? first << 8 | in.byte() : first;
}

BALEEN_HD inline u16 decode_ppp(Cursor& in) {
  const u32 protocol = take_ppp_protocol(in);
  if (protocol == 0x0021) return ether_type::ipv4;
  if (protocol == 0x0057) return ether_type::ipv6;
  return protocol == 0x0281 || protocol == 0x0283 ? ether_type::mpls : ether_type::unknown;
}

// RFC 3032. Nothing names what the last label carries, so its first four bits are asked (RFC 4385).
BALEEN_HD inline u16 decode_mpls(Cursor& in) {
  if ((in.be32() & mpls_bottom_of_stack) == 0) return ether_type::mpls;
  const u32 first = Cursor{in.rest}.byte() >> 4;
  if (first == 4 || first == 6) return type_by_ip_version(in);
  // The control word is optional (RFC 4448), and an address can start with zeros too.
  const auto has_type_at = [&](u32 offset) {
    const u16 type = Cursor{in.rest.from(offset)}.be16();
    return is_ip(type) || is_vlan(type);
  };
  if (first == 0 && (has_type_at(16) || !has_type_at(12))) in.skip(4);
  return ether_type::ethernet;
}

BALEEN_HD inline u16 type_after(Cursor& in, u32 size) {
  in.skip(size);
  return in.be16();
}

BALEEN_HD inline u16 decode_service_header(Cursor& in) {  // RFC 8300
  const u32 base = in.be32();
  in.skip((base >> 16 & 0x3f) * 4 - 4);
  switch (base & 0xff) {
    case 1:
      return ether_type::ipv4;
    case 2:
      return ether_type::ipv6;
    case 3:
      return ether_type::ethernet;
    case 5:
      return ether_type::mpls;
    default:
      return ether_type::unknown;
  }
}

// What may stand between a link's header and IP.
BALEEN_HD inline u16 decode_shim(Cursor& in, u16 type, Packet& packet) {
  if (is_vlan(type)) return decode_vlan(in, packet);
  switch (type) {
    case ether_type::ethernet:
      return type_after(in, 12);
    case ether_type::mpls:
    case ether_type::mpls_multicast:
      return decode_mpls(in);
    case ether_type::pppoe:  // RFC 2516
      in.skip(6);
      return ether_type::ppp;
    case ether_type::ppp:
      return decode_ppp(in);
    case ether_type::service_header:
      return decode_service_header(in);
    case ether_type::vn_tag:
      return type_after(in, 4);
    case ether_type::e_tag:
      return type_after(in, 6);
    case ether_type::backbone:
      return type_after(in, 16);
    default:  // a length, which SNAP may follow (RFC 1042)
      return type <= longest_llc_frame && Cursor{in.rest}.be32() == 0xaaaa0300 ? type_after(in, 6)
                                                                               : ether_type::unknown;
  }
}

BALEEN_HD inline u16 decode_shims(Cursor& in, u16 type, Packet& packet) {
  for (u32 i = 0; i < most_shims && !is_ip(type) && type != ether_type::unknown; ++i)
    type = decode_shim(in, type, packet);
  return type;
}

BALEEN_HD inline u16 decode_link(Cursor& in, Packet& packet) {
  switch (packet.link_type) {
    case link_type::ethernet:
      return type_after(in, 12);
    case link_type::linux_cooked:
      return type_after(in, 14);
    case link_type::linux_cooked_2: {
      const u16 type = in.be16();
      in.skip(18);
      return type;
    }
    case link_type::loopback:  // the BSD loopbacks, whose numbers for IPv6 differ from system to system
    case 108:
      in.skip(4);
      return type_by_ip_version(in);
    case 12:
    case 14:
    case link_type::raw_ip:
    case 228:
    case 229:
      return type_by_ip_version(in);
    case link_type::ppp:
      return ether_type::ppp;
    case 50:  // a serial line, with either PPP or Cisco's HDLC
      return Cursor{in.rest}.byte() == 0xff ? ether_type::ppp : type_after(in, 2);
    case 51:  // PPPoE without its Ethernet header
      in.skip(6);
      return ether_type::ppp;
    case link_type::cisco_hdlc:
      return type_after(in, 2);
    default:
      packet.fault = Counter::link_type_unknown;
      return ether_type::unknown;
  }
}

}  // namespace baleen
