#pragma once

#include "base/cursor.hpp"
#include "decode/packet.hpp"

// Each decoder leaves the cursor on exactly the IP payload, or gives the reason why it cannot.
namespace baleen {

constexpr u32 ipv6_header_size = 40;
constexpr u32 ipv6_fragment_header_size = 8;

namespace ipv6_header {
constexpr u8 hop_by_hop = 0;
constexpr u8 routing = 43;
constexpr u8 fragment = 44;
constexpr u8 authentication = 51;
constexpr u8 destination = 60;

BALEEN_HD constexpr bool is_extension(u8 type) {
  return type == hop_by_hop || type == routing || type == fragment || type == authentication || type == destination ||
         type == 135 || type == 139 || type == 140;
}

BALEEN_HD constexpr u32 size_of(u8 type, u32 length_field) {
  return type == fragment ? ipv6_fragment_header_size : 8 + length_field * (type == authentication ? 4 : 8);
}
}  // namespace ipv6_header

// Narrows the cursor to the stated size. It is 0 where the sender's card was left to cut a large packet up.
BALEEN_HD inline bool keep_ip_payload(Cursor& in, Packet& packet, u32 stated_size, u32 header_size) {
  const u32 not_captured = packet.wire_size - lesser(packet.wire_size, packet.frame_size);
  const u32 size = stated_size == 0 ? in.rest.size() + lesser(not_captured, 0xffffU) : stated_size - header_size;
  in.rest = in.rest.first(size);
  if (size - in.rest.size() > not_captured) return false;
  packet.snapped = static_cast<u16>(size - in.rest.size());
  return true;
}

BALEEN_HD inline Counter decode_ipv4(Cursor& in, Packet& packet) {  // RFC 791
  const u8 version_and_size = in.byte();
  in.skip(1);
  const u32 total_size = in.be16();
  const u16 id = in.be16();
  const u16 fragment_field = in.be16();
  in.skip(1);
  packet.ends.protocol = in.byte();
  in.skip(2);
  packet.ends.source.low = in.be32();
  packet.ends.destination.low = in.be32();
  const u32 header_size = (version_and_size & 0x0fU) * 4;
  const bool is_offloaded =
      total_size == 0 && packet.ends.protocol == ip_protocol::tcp && (fragment_field & 0x3fff) == 0;
  in.skip(header_size - 20);
  if (in.overrun || version_and_size >> 4 != 4 || (total_size < header_size && !is_offloaded)) {
    return Counter::ip_header_invalid;
  }
  if (!keep_ip_payload(in, packet, total_size, header_size)) return Counter::ip_payload_cut;
  packet.ends.ip_version = 4;
  packet.layer = Layer::ip;
  if ((fragment_field & 0x3fff) != 0) {
    packet.layer = Layer::fragment;
    packet.fragment = {id, static_cast<u16>((fragment_field & 0x1fff) * 8), 0, (fragment_field & 0x2000) != 0, false};
  }
  return Counter::none;
}

BALEEN_HD inline Counter decode_ipv6_extensions(Cursor& in, Packet& packet) {  // RFC 8200, section 4
  const u32 payload_size = in.rest.size();
  for (u32 announced_at = 6; packet.layer != Layer::fragment;) {
    const u8 type = packet.ends.protocol;
    if (!ipv6_header::is_extension(type)) break;
    const u32 offset = ipv6_header_size + payload_size - in.rest.size();
    const u8 next = in.byte();
    Cursor body{in.take(ipv6_header::size_of(type, in.byte()) - 2)};
    if (in.overrun || offset > 0xffff) return Counter::ipv6_extension_invalid;
    packet.ends.protocol = next;
    if (const u16 field = body.be16(); type == ipv6_header::fragment && (field & 0xfff9) != 0) {
      packet.layer = Layer::fragment;
      packet.fragment = {body.be32(), static_cast<u16>(field & 0xfff8), static_cast<u16>(announced_at), field % 2 != 0,
                         false};
    }
    announced_at = offset;
  }
  return Counter::none;
}

BALEEN_HD inline Counter decode_ipv6(Cursor& in, Packet& packet) {  // RFC 8200
  const u32 version = in.be32() >> 28;
  const u32 payload_size = in.be16();
  packet.ends.protocol = in.byte();
  in.skip(1);
  packet.ends.source = {in.big_endian(8), in.big_endian(8)};
  packet.ends.destination = {in.big_endian(8), in.big_endian(8)};
  if (in.overrun || version != 6) return Counter::ip_header_invalid;
  // The size of a jumbogram is in its hop-by-hop header (RFC 2675).
  if (payload_size == 0 && packet.ends.protocol != ip_protocol::tcp &&
      packet.ends.protocol != ipv6_header::hop_by_hop) {
    in.rest = in.rest.first(0);
  } else if (!keep_ip_payload(in, packet, payload_size, 0)) {
    return Counter::ip_payload_cut;
  }
  packet.ends.ip_version = 6;
  packet.layer = Layer::ip;
  return decode_ipv6_extensions(in, packet);
}

}  // namespace baleen
