#pragma once

#include "base/anomaly.hpp"
#include "base/ascii.hpp"
#include "decode/packet.hpp"

namespace baleen::audit {

BALEEN_HD inline void check_tcp_options(Cursor in, Anomalies& found) {
  using enum Anomaly;
  u32 seen = 0;
  for (u8 kind = in.byte(); kind != 0 && (kind == 1 || !in.rest.empty()); kind = in.byte()) {
    if (kind == 1) continue;
    const Bytes value = in.take(in.byte() - 2U);
    if (found.note(tcp_opt_invalid_len, in.overrun)) return;
    const u32 size = value.size();
    u32 slot = kind;
    bool fits = true;
    switch (kind) {
      case 2:  // largest segment
        fits = size == 2;
        break;
      case 3:  // window scale
        fits = size == 1;
        found.note(tcp_opt_wscale_over_max, fits && (seen >> kind) % 2 == 0 && value[0] > 14);
        break;
      case 4:  // selective acknowledgements are permitted
        fits = size == 0;
        break;
      case 5:  // and given
        fits = size % 8 == 0 && size <= 32;
        break;
      case 8:  // time stamps
        fits = size == 8;
        break;
      case 34:  // Fast Open
        fits = size <= 16 && size % 2 == 0;
        slot = 0;
        break;
      default:
        found.note(tcp_opt_invalid_len, (kind == 19 && size != 16) || (kind == 29 && size < 2) ||
                                            ((kind == 253 || kind == 254) && size != 2 && size != 10));
        continue;
    }
    if (found.note(tcp_opt_invalid_len, !fits)) continue;
    found.note(tcp_opt_duplicate, (seen >> slot) % 2 != 0);
    seen |= 1U << slot;
  }
}

BALEEN_HD inline void check_tcp(Bytes segment, Anomalies& found) {
  if (found.note(Anomaly::tcp_pkt_too_small, segment.size() < 20)) return;
  const u32 header_size = (segment[12] >> 4) * 4U;
  if (found.note(Anomaly::tcp_hlen_too_small, header_size > segment.size())) return;
  if (found.note(Anomaly::tcp_invalid_optlen, header_size < 20)) return;
  check_tcp_options({segment.first(header_size).from(20)}, found);
}

BALEEN_HD inline void check_udp(Bytes datagram, Anomalies& found) {
  if (found.note(Anomaly::udp_hlen_too_small, datagram.size() < 8)) return;
  const u32 size = Cursor{datagram.from(4)}.be16();
  found.note(Anomaly::udp_pkt_too_small, size > datagram.size());
  found.note(Anomaly::udp_len_invalid, size < 8);
}

// The highest code that is assigned to a type, or -1 if the type is not.
BALEEN_HD inline i32 last_icmpv4_code(u8 type) {
  if (type == 3) return 15;
  if (type == 5) return 3;
  if (type == 11 || type == 12) return 1;
  if (type == 9) return 0xff;
  return type == 0 || type == 4 || type == 8 || (type >= 13 && type <= 18) ? 0 : -1;
}

BALEEN_HD inline void check_icmpv4(Bytes message, Bytes destination, Anomalies& found) {
  using enum Anomaly;
  if (found.note(icmpv4_pkt_too_small, message.size() < 8)) return;
  const u8 type = message[0];
  if (found.note(icmpv4_unknown_type, last_icmpv4_code(type) < 0)) return;
  const u32 stated_size = type == 9 ? 8 + 4U * message[4] * message[5] : (type == 13 || type == 14 ? 20 : 8);
  found.note(icmpv4_ipv4_trunc_pkt, message.size() < stated_size);
  if (found.note(icmpv4_unknown_code, message[1] > last_icmpv4_code(type))) return;
  const Bytes quote = message.from(8);
  if (quote.empty() || (type != 3 && type != 4 && type != 5 && type != 11 && type != 12)) return;
  if (found.note(icmpv4_ipv4_trunc_pkt, quote.size() < 20) || found.note(icmpv4_ipv4_unknown_ver, quote[0] >> 4 != 4))
    return;
  found.note(icmpv4_ipv4_emb_addr_mismatch, !equal(quote.slice(12, 4), destination));
}

BALEEN_HD inline i32 last_icmpv6_code(u8 type) {
  if (type == 1) return 6;
  if (type == 3) return 1;
  if (type == 4 || type == 139 || type == 140) return 2;
  if (type == 138 || (type >= 150 && type <= 153) || type == 155) return 0xff;
  return type == 2 || (type >= 128 && type <= 159) ? 0 : -1;
}

BALEEN_HD inline void check_icmpv6(Bytes message, u8 hop_limit, Anomalies& found) {
  using enum Anomaly;
  if (found.note(icmpv6_pkt_too_small, message.size() < 8)) return;
  const u8 type = message[0];
  if (last_icmpv6_code(type) < 0) {
    const bool is_experimental = type % 100 < 2 && type >= 100;
    const bool is_reserved = type == 0 || type == 127;
    found.note(is_experimental ? icmpv6_experimentation_type
                               : (is_reserved ? icmpv6_unknown_type : icmpv6_unassigned_type));
    return;
  }
  found.note(icmpv6_mld_message_with_invalid_hl, type >= 130 && type <= 132 && hop_limit != 1);
  if (found.note(icmpv6_unknown_code, message[1] > last_icmpv6_code(type)) || type > 4) return;
  const Bytes quote = message.from(8);
  if (!found.note(icmpv6_ipv6_trunc_pkt, quote.size() < 40))
    found.note(icmpv6_ipv6_unknown_version, quote[0] >> 4 != 6);
}

// Its last entry is empty, and has no address family.
BALEEN_HD inline bool is_source_route(Cursor in) {
  for (bool goes_on = true; goes_on && !in.overrun;) {
    const u32 family = in.be16();
    in.skip(1);
    goes_on = !in.sized(1).empty() || family != 0;
  }
  return !in.overrun;
}

BALEEN_HD inline void check_gre(Bytes packet, Anomalies& found) {  // RFC 1701, and RFC 2637 for version 1
  using enum Anomaly;
  if (found.note(gre_pkt_too_small, packet.size() < 4)) return;
  Cursor in{packet};
  const u32 flags = in.be16();
  const auto has = [&](u32 bits) { return (flags & bits) != 0; };
  const u32 size = 4 + (has(0x2000) ? 4 : 0) + (has(0x1000) ? 4 : 0);
  if (found.note(gre_wrong_version, has(0x0006))) return;
  if (!has(0x0001)) {
    static_cast<void>(
        found.note(gre_version0_recur, has(0x0700)) || found.note(gre_version0_flags, has(0x0078)) ||
        found.note(gre_version0_hdr_too_big, size + (has(0xc000) ? 4 : 0) > packet.size()) ||
        found.note(gre_version0_malformed_sre_hdr, has(0x4000) && !is_source_route({packet.from(size + 4)})));
    return;
  }
  static_cast<void>(found.note(gre_version1_chksum, has(0x8000)) || found.note(gre_version1_route, has(0x4000)) ||
                    found.note(gre_version1_ssr, has(0x0800)) || found.note(gre_version1_recur, has(0x0700)) ||
                    found.note(gre_version1_flags, has(0x0078)) ||
                    found.note(gre_version1_wrong_protocol, in.be16() != 0x880b) ||
                    found.note(gre_version1_no_key, !has(0x2000)) ||
                    found.note(gre_version1_hdr_too_big, size + (has(0x0080) ? 4 : 0) > packet.size()));
}

// False if it is none of the protocols that both versions of IP carry.
BALEEN_HD inline bool check_transport(u8 protocol, Bytes payload, Anomalies& found) {
  if (protocol == ip_protocol::tcp) {
    check_tcp(payload, found);
  } else if (protocol == ip_protocol::udp) {
    check_udp(payload, found);
  } else if (protocol == ip_protocol::gre) {
    check_gre(payload, found);
  } else if (protocol == ip_protocol::sctp) {
    found.note(Anomaly::sctp_pkt_too_small, payload.size() < 12);
  } else if (protocol == ip_protocol::esp) {
    found.note(Anomaly::esp_pkt_too_small, payload.size() < 8);
  } else {
    return false;
  }
  return true;
}

}  // namespace baleen::audit
