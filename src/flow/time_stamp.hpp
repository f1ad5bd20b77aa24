#pragma once

#include "decode/transport.hpp"
#include "flow/assembler.hpp"

namespace baleen {

// The sender's clock in a TCP segment (RFC 7323). Some stacks send 0 where they have none, so that counts as none.
struct TimeStamp {
  u32 value = 0;

  BALEEN_HD static TimeStamp of(const Packet& packet) {
    constexpr u8 kind = 8;
    const Bytes option = find_tcp_option(packet.transport_header().from(20), kind);
    return {option.size() == 8 ? Cursor{option}.be32() : 0};
  }

  BALEEN_HD bool is_known() const { return value != 0; }
  BALEEN_HD bool leads_to(TimeStamp next) const {
    return !is_known() || !next.is_known() || !sequence_before(next.value, value);
  }
  BALEEN_HD void follow(TimeStamp next) {
    if (next.is_known()) value = next.value;
  }
};

}  // namespace baleen
