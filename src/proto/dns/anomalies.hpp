#pragma once

#include "base/anomaly.hpp"
#include "proto/dns/wire.hpp"

namespace baleen::dns {

BALEEN_HD inline void audit(Bytes message, bool to_server, Anomalies& found) {
  using enum Anomaly;
  constexpr u16 reserved_flag = 0x0040;
  constexpr u8 last_opcode = 6;
  if (found.note(dns_malformed_data, !is_well_formed(message))) return;
  Cursor in{message};
  const Header header = read_header(in);
  found.note(to_server ? dns_not_request : dns_not_response, header.is_response() == to_server);
  found.note(dns_z_flag_set, (header.flags & reserved_flag) != 0);
  found.note(dns_invalid_opcode, header.opcode() > last_opcode);
  const auto audit_name = [&](u32 offset) {
    const NameFaults faults = faults_of_name(message, offset);
    found.note(dns_name_too_long, faults.is_too_long);
    found.note(dns_too_many_labels, faults.has_too_many_labels);
    found.note(dns_infinite_loop, faults.loops);
  };
  u32 whole[section_count] = {};
  for_each_entry(message, [&](const Entry& entry) {
    ++whole[entry.section];
    audit_name(entry.name_at);
    if (const u32 offset = name_in_data(entry); offset != 0) audit_name(offset);
  });
  if (!found.note(dns_invalid_authorities, whole[2] < header.counts[2]))
    found.note(dns_invalid_additionals, whole[3] < header.counts[3]);
}

}  // namespace baleen::dns
