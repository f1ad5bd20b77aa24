#pragma once

#include "decode/anomalies/transport.hpp"
#include "decode/ip.hpp"

namespace baleen::audit {

BALEEN_HD inline void check_ipv6_options(Cursor in, bool hop_by_hop, Anomalies& found) {
  using enum Anomaly;
  bool only_pads = true;
  while (!in.rest.empty()) {
    const u8 kind = in.byte();
    if (kind == 0) continue;
    const u32 size = in.sized(1).size();
    constexpr u8 padding = 1;
    constexpr u8 router_alert = 5;
    constexpr u8 jumbogram = 194;
    constexpr u8 home_address = 201;
    const u32 least_size = kind == router_alert ? 2 : (kind == jumbogram ? 4 : (kind == home_address ? 16 : 0));
    if (found.note(ipv6_exthdr_invalid_optlen, in.overrun || size < least_size)) return;
    found.note(ipv6_zero_len_padn, kind == padding && size == 0);
    if (kind == padding) continue;
    found.note(hop_by_hop ? ipv6_hopopts_unknown_opt : ipv6_dstopts_unknown_opt, least_size == 0);
    only_pads = false;
  }
  found.note(hop_by_hop ? ipv6_hopopts_only_padding : ipv6_dstopts_only_padding, only_pads);
}

BALEEN_HD inline void check_ipv6_payload(u8 protocol, Bytes payload, u8 hop_limit, Anomalies& found) {
  using enum Anomaly;
  constexpr u8 no_next_header = 59;
  if (protocol == ip_protocol::icmpv6) {
    check_icmpv6(payload, hop_limit, found);
  } else if (protocol == ip_protocol::ipv4) {
    if (!found.note(ipv6_ipv4_in_ipv6_too_small, payload.size() < 20))
      found.note(ipv6_ipv4_in_ipv6_wrong_version, payload[0] >> 4 != 4);
  } else if (protocol == ip_protocol::ipv6) {
    if (!found.note(ipv6_ipv6_in_ipv6_too_small, payload.size() < ipv6_header_size))
      found.note(ipv6_ipv6_in_ipv6_wrong_version, payload[0] >> 4 != 6);
  } else if (protocol == no_next_header) {
    found.note(ipv6_data_after_none_header, !payload.empty());
  } else if (!check_transport(protocol, payload, found)) {
    found.note(protocol == ip_protocol::icmp ? ipv6_icmpv4 : ipv6_unknown_next_header);
  }
}

// RFC 8200, section 4.1, says how often each may occur.
class Ipv6Extensions {
 public:
  BALEEN_HD explicit Ipv6Extensions(Anomalies& found) : found_{found} {}

  // `header` is all but its first byte. False if what follows is a fragment.
  BALEEN_HD bool check(u8 type, Bytes header, u32 rest_size) {
    using enum Anomaly;
    if (type == ipv6_header::hop_by_hop && !found_.note(ipv6_exthdr_dupl_hh, hop_by_hops_++ > 0))
      check_ipv6_options({header.from(1)}, true, found_);
    if (type == ipv6_header::destination && !found_.note(ipv6_exthdr_dupl_dh, destinations_++ > 1))
      check_ipv6_options({header.from(1)}, false, found_);
    if (type == ipv6_header::routing && !found_.note(ipv6_exthdr_dupl_rh, routings_++ > 0))
      found_.note(ipv6_rh_type_0, header[1] == 0);
    if (type == ipv6_header::authentication && !found_.note(ipv6_exthdr_dupl_ah, authentications_++ > 0))
      found_.note(ipv6_exthdr_ah_res_not_null, (header[1] | header[2]) != 0);
    if (type != ipv6_header::fragment) return true;

    found_.note(ipv6_fh_non_zero_reserved_field, header[0] != 0);
    const u32 field = Cursor{header.from(1)}.be16() & 0xfff9;
    if (found_.note(ipv6_exthdr_dupl_fh, fragments_++ > 0) || found_.note(ipv6_exthdr_useless_fh, field == 0))
      return true;
    found_.note(ipv6_frag_invalid_length, field % 2 != 0 && rest_size % 8 != 0);
    found_.note(ipv6_frag_pkt_too_large, (field & 0xfff8) + rest_size > 0xffff);
    return false;
  }

 private:
  Anomalies& found_;
  u32 hop_by_hops_ = 0;
  u32 destinations_ = 0;
  u32 routings_ = 0;
  u32 authentications_ = 0;
  u32 fragments_ = 0;
};

BALEEN_HD inline void check_ipv6(Bytes packet, Anomalies& found) {
  using enum Anomaly;
  if (found.note(ipv6_pkt_too_small, packet.size() < ipv6_header_size) ||
      found.note(ipv6_wrong_ip_version, packet[0] >> 4 != 6)) {
    return;
  }
  Cursor in{packet.from(ipv6_header_size)};
  in.rest = in.take(Cursor{packet.from(4)}.be16());
  if (found.note(ipv6_trunc_pkt, in.overrun)) return;
  Ipv6Extensions extensions{found};
  u8 type = packet[6];
  while (ipv6_header::is_extension(type)) {
    const u8 next = in.byte();
    const Bytes header = in.take(ipv6_header::size_of(type, Cursor{in.rest}.byte()) - 1);
    if (found.note(ipv6_trunc_exthdr, in.overrun) || !extensions.check(type, header, in.rest.size())) return;
    type = next;
  }
  check_ipv6_payload(type, in.rest, packet[7], found);
}

}  // namespace baleen::audit
