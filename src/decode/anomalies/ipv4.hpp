#pragma once

#include "decode/anomalies/transport.hpp"

namespace baleen::audit {

// What is wrong with an option of a known kind. `option` has its kind and its size too.
BALEEN_HD inline Anomaly fault_of_ipv4_option(Bytes option) {
  using enum Anomaly;
  const u32 size = option.size();
  // A list of entries, with a pointer to the next free one.
  const auto check_list = [&](u32 least_size, u32 first, u32 step) {
    if (size < least_size) return ipv4_opt_invalid_len;
    return option[2] < first || (option[2] - first) % step != 0 || option[2] > size + 1 ? ipv4_opt_malformed : none;
  };
  switch (option[0]) {
    case 7:  // routes: recorded, loose and strict
    case 131:
    case 137:
      return check_list(3, 4, 4);
    case 68:  // time stamps, with or without addresses
      return check_list(5, 5, size > 3 && (option[3] & 0x0d) == 1 ? 8 : 4);
    case 25:  // Quick-Start
      return size < 8 ? ipv4_opt_invalid_len : none;
    case 130:  // security: basic, extended and commercial
    case 133:
      return size < 3 ? ipv4_opt_invalid_len : none;
    case 134:
      return size < 10 ? ipv4_opt_invalid_len : none;
    case 136:  // stream id
    case 148:  // router alert
      return size != 4 ? ipv4_opt_invalid_len : none;
    default:
      return ipv4_opt_invalid;
  }
}

// False if the packet cannot be read on.
BALEEN_HD inline bool check_ipv4_options(Bytes options, Anomalies& found) {
  using enum Anomaly;
  found.note(ipv4_opt_pad_required, options.size() % 8 != 0);
  u64 seen = 0;
  while (!options.empty() && options[0] != 0) {
    if (options[0] == 1) {
      options = options.from(1);
      continue;
    }
    if (found.note(ipv4_opt_eol_required, options.size() < 2)) break;
    if (found.note(ipv4_opt_invalid_len, options[1] < 2 || options[1] > options.size())) return false;
    const Anomaly fault = fault_of_ipv4_option(options.first(options[1]));
    const u64 bit = u64{1} << (options[0] % 32 + options[0] / 128 * 32);
    if (fault == ipv4_opt_invalid || !found.note(ipv4_opt_duplicate, (seen & bit) != 0)) found.note(fault);
    if (fault == none) seen |= bit;
    options = options.from(options[1]);
  }
  return true;
}

BALEEN_HD inline void check_ipv4(Bytes packet, Anomalies& found) {
  using enum Anomaly;
  if (found.note(ipv4_pkt_too_small, packet.size() < 20) || found.note(ipv4_wrong_ip_version, packet[0] >> 4 != 4))
    return;
  const u32 header_size = (packet[0] & 0x0fU) * 4;
  const u32 size = Cursor{packet.from(2)}.be16();
  if (found.note(ipv4_hlen_too_small, header_size < 20) ||
      found.note(ipv4_iplen_smaller_than_hlen, size < header_size) ||
      found.note(ipv4_trunc_pkt, size > packet.size()) ||
      !check_ipv4_options(packet.first(header_size).from(20), found)) {
    return;
  }
  const Bytes payload = packet.first(size).from(header_size);
  if (const u32 field = Cursor{packet.from(6)}.be16() & 0x3fff; field != 0) {
    found.note(ipv4_frag_pkt_too_large, (field & 0x1fff) * 8 + size > 0xffff);
    return;
  }
  const u8 protocol = packet[9];
  found.note(ipv4_icmpv6, protocol == ip_protocol::icmpv6);
  if (protocol == ip_protocol::icmp) check_icmpv4(payload, packet.slice(16, 4), found);
  check_transport(protocol, payload, found);
}

}  // namespace baleen::audit
