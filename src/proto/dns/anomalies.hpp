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
}

}  // namespace baleen::dns
