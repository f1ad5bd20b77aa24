#pragma once

#include "decode/link.hpp"

namespace baleen::filter {

constexpr u16 arp_type = 0x0806;
constexpr u16 llc_type = 1;  // stands for every length in the place of an EtherType

// What follows a frame's link header, tags and labels. A Packet tells that only if it is IP.
struct LinkPayload {
  Bytes bytes;
  u16 type = ether_type::unknown;
  bool in_pppoe = false;
  bool in_mpls = false;
};

BALEEN_HD inline LinkPayload link_payload(const Packet& packet) {
  Packet scratch{.link_type = packet.link_type};
  Cursor in{{packet.frame, packet.frame_size}};
  LinkPayload payload;
  u16 type = decode_link(in, scratch);
  for (u32 i = 0; i <= most_shims && type != ether_type::unknown; ++i) {
    payload.bytes = in.rest;
    payload.type = type <= longest_llc_frame ? llc_type : type;
    if (is_ip(type)) break;
    payload.in_pppoe |= type == ether_type::pppoe;
    payload.in_mpls |= type == ether_type::mpls || type == ether_type::mpls_multicast;
    type = decode_shim(in, type, scratch);
  }
  return payload;
}

// Whether a header is invalid or cut short, as opposed to one of a protocol that is not decoded.
BALEEN_HD inline bool is_malformed(const Packet& packet) {
  return packet.fault != Counter::none && packet.fault != Counter::not_ip &&
         packet.fault != Counter::transport_unknown && packet.fault != Counter::link_type_unknown;
}

}  // namespace baleen::filter
