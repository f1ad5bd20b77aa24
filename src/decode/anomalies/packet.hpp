#pragma once

#include "decode/anomalies/ipv4.hpp"
#include "decode/anomalies/ipv6.hpp"
#include "decode/link.hpp"

// The decoders only ask whether a packet can be read on. Where a rule or a log wants to know what is odd about its
// headers, they are read once more, so that nobody else pays for it.
namespace baleen::audit {

BALEEN_HD inline Anomaly cut_link_header(u16 link) {
  using enum Anomaly;
  if (link == link_type::ethernet) return ethernet_pkt_too_small;
  if (link == link_type::linux_cooked || link == link_type::linux_cooked_2) return sll_pkt_too_small;
  if (link == link_type::cisco_hdlc) return chdlc_pkt_too_small;
  return link == link_type::loopback ? ltnull_pkt_too_small : none;
}

BALEEN_HD inline Anomaly cut_shim(u16 type) {
  using enum Anomaly;
  if (is_vlan(type)) return vlan_header_too_small;
  if (type == ether_type::mpls || type == ether_type::mpls_multicast) return mpls_header_too_small;
  if (type == ether_type::ethernet) return ethernet_pkt_too_small;
  if (type == ether_type::pppoe) return pppoe_pkt_too_small;
  if (type == ether_type::ppp) return ppp_pkt_too_small;
  if (type == ether_type::vn_tag) return vntag_header_too_small;
  return type == ether_type::backbone ? ieee8021ah_header_too_small : none;
}

// Gives the type of the IP header at which it leaves the cursor, if it gets to one.
BALEEN_HD inline u16 check_link(Cursor& in, u16 link, Anomalies& found) {
  constexpr u16 arp = 0x0806;
  constexpr u16 pppoe_discovery = 0x8863;
  Packet layers;
  layers.link_type = link;
  u16 type = decode_link(in, layers);
  if (in.overrun) found.note(cut_link_header(link));
  for (u32 i = 0; i < most_shims && !in.overrun && !is_ip(type); ++i) {
    const u32 size = in.rest.size();
    const u16 next = decode_shim(in, type, layers);
    if (in.overrun) found.note(cut_shim(type));
    if (in.overrun || found.note(Anomaly::vlan_too_many_layers, layers.fault == Counter::vlan_too_deep)) break;
    if (next == ether_type::unknown && in.rest.size() == size) {
      if (type == arp || type == pppoe_discovery || link != link_type::ethernet) break;
      found.note(Anomaly::ethernet_unknown_ethertype);
      found.note(Anomaly::vlan_unknown_type, layers.ends.vlan_count > 0);
      break;
    }
    type = next;
  }
  return in.overrun ? ether_type::unknown : type;
}

BALEEN_HD BALEEN_OUTLINE inline void check_headers(const Packet& packet, Anomalies& found) {
  Cursor in{{packet.frame, packet.frame_size}};
  const u16 type = check_link(in, packet.link_type, found);
  if (type == ether_type::ipv4) check_ipv4(in.rest, found);
  if (type == ether_type::ipv6) check_ipv6(in.rest, found);
}

}  // namespace baleen::audit
