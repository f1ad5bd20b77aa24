#pragma once

#include "base/anomaly.hpp"
#include "decode/ip.hpp"
#include "decode/link.hpp"

namespace baleen::audit {

BALEEN_HD inline Anomaly cut_link_header(u16 link) {
  using enum Anomaly;
  if (link == link_type::ethernet) return ethernet_pkt_too_small;
  if (link == link_type::linux_cooked || link == link_type::linux_cooked_2) return sll_pkt_too_small;
  if (link == link_type::cisco_hdlc) return chdlc_pkt_too_small;
  return link == link_type::loopback ? ltnull_pkt_too_small : none;
}

// Of a frame whose link header is whole.
BALEEN_HD inline Anomaly fault_of_link_header(Bytes frame, u16 link) {
  if (link == link_type::raw_ip && !frame.empty() && frame[0] >> 4 != 4 && frame[0] >> 4 != 6)
    return Anomaly::ipraw_invalid_ip_version;
  if (link != link_type::loopback) return Anomaly::none;
  const u32 family = frame[0] | frame[3];  // in the byte order of the host that captured it
  constexpr u32 ip_families = 1U << 2 | 1U << 10 | 1U << 23 | 1U << 24 | 1U << 26 | 1U << 28 | 1U << 30;
  return family < 32 && (ip_families >> family) % 2 != 0 ? Anomaly::none : Anomaly::ltnull_unsupported_type;
}

BALEEN_HD inline Anomaly cut_shim(u16 type) {
  using enum Anomaly;
  if (is_vlan(type)) return vlan_header_too_small;
  if (is_mpls(type)) return mpls_header_too_small;
  if (type == ether_type::ethernet) return ethernet_pkt_too_small;
  if (type == ether_type::pppoe) return pppoe_pkt_too_small;
  if (type == ether_type::ppp) return ppp_pkt_too_small;
  if (type == ether_type::vn_tag) return vntag_header_too_small;
  return type == ether_type::backbone ? ieee8021ah_header_too_small : none;
}

BALEEN_HD inline Anomaly fault_of_ppp(Cursor in) {  // IANA's PPP protocol numbers
  using enum Anomaly;
  const u32 protocol = take_ppp_protocol(in);
  if (in.overrun) return none;
  if (protocol == 0x0021) return in.rest.size() < 20 ? ppp_ip4_pkt_too_small : none;
  if (protocol == 0x002f) return in.rest.size() < 20 ? ppp_vju_pkt_too_small : none;
  if (protocol == 0x0057) return in.rest.size() < ipv6_header_size ? ppp_ip6_pkt_too_small : none;
  // Those that set up, secure or compress a link for IP.
  for (const u32 usual : {0x00fd, 0x8021, 0x8057, 0x80fd, 0x8207, 0xc021, 0xc023, 0xc025, 0xc029, 0xc223}) {
    if (protocol == usual) return none;
  }
  // Other networks and their control protocols, bridging and MPLS.
  const u32 carried = protocol & 0x7fff;
  const bool is_other = (carried >= 0x23 && carried <= 0x35) || carried == 0x0281 || protocol == 0x0283 ||
                        protocol == 0x0201 || protocol == 0x0231 || protocol == 0x0233;
  return is_other ? ppp_unsup_proto : ppp_wrong_type;
}

BALEEN_HD inline Anomaly fault_of_label(Cursor in) {  // RFC 3032, section 2.1
  using enum Anomaly;
  const u32 entry = in.be32();
  const u32 label = entry >> 12;
  if (in.overrun || (entry & mpls_bottom_of_stack) == 0 || label == 0 || label == 2) return none;
  if (label < 15)
    return label == 1 ? mpls_bad_label_router_alert
                      : (label == 3 ? mpls_bad_label_implicit_null : mpls_bad_label_reserved);
  if (in.rest.size() < 4) return mpls_pkt_too_small;
  const u32 first = in.rest[0] >> 4;
  return first == 0 || first == 4 || first == 6 ? none : mpls_unknown_payload_type;
}

BALEEN_HD inline Anomaly fault_of_discovery(Cursor in) {  // RFC 2516, section 5
  using enum Anomaly;
  in.skip(1);
  const u8 code = in.byte();
  in.skip(2);
  const u32 size = in.be16();
  if (in.overrun) return pppoe_pkt_too_small;
  if (code != 0x09 && code != 0x07 && code != 0x19 && code != 0x65 && code != 0xa7) return pppoe_wrong_code;
  return size > in.rest.size() ? pppoe_malformed_tags : none;
}

// For what the decoders do not read on into. `outer` is the type before it.
BALEEN_HD inline void check_end_of_shims(Bytes rest, u16 type, u16 outer, Anomalies& found) {
  using enum Anomaly;
  constexpr u16 arp = 0x0806;
  constexpr u16 pppoe_discovery = 0x8863;
  constexpr u16 fabric_path = 0x8903;
  if (type == pppoe_discovery) {
    found.note(fault_of_discovery({rest}));
  } else if (type == fabric_path) {
    found.note(dce_pkt_too_small, rest.size() < 16);
  } else if (type != arp) {
    found.note(ethernet_unknown_ethertype);
    found.note(vlan_unknown_type, is_vlan(outer));
    found.note(vntag_unknown_type, outer == ether_type::vn_tag);
  }
}

// Gives the type of the IP header at which it leaves the cursor, if it gets to one without a fault.
BALEEN_HD inline u16 check_link(Cursor& in, u16 link, Anomalies& found) {
  constexpr u32 most_layers = 13;  // with the link's and IP's own, Suricata's default
  const Bytes frame = in.rest;
  Packet tags;
  tags.link_type = link;
  u16 type = decode_link(in, tags);
  if (found.note(in.overrun ? cut_link_header(link) : fault_of_link_header(frame, link))) return ether_type::unknown;
  u16 outer = ether_type::unknown;
  for (u32 i = 0, layers = 0; i < most_shims && !in.overrun && !is_ip(type); ++i) {
    if (type == ether_type::ppp && found.note(fault_of_ppp(in))) return ether_type::unknown;
    if (is_mpls(type) && found.note(fault_of_label(in))) return ether_type::unknown;
    const u32 size = in.rest.size();
    const u16 next = decode_shim(in, type, tags);
    if (in.overrun) found.note(cut_shim(type));
    if (in.overrun || found.note(Anomaly::vlan_too_many_layers, tags.fault == Counter::vlan_too_deep)) break;
    if (next == ether_type::unknown && type == ether_type::ppp) break;
    if (next == ether_type::unknown && in.rest.size() == size) {
      if (link == link_type::ethernet) check_end_of_shims(in.rest, type, outer, found);
      break;
    }
    found.note(Anomaly::too_many_layers, !is_mpls(next) && ++layers > most_layers);
    outer = type;
    type = next;
  }
  return in.overrun ? ether_type::unknown : type;
}

}  // namespace baleen::audit
