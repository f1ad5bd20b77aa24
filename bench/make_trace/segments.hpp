#pragma once

#include "make_trace/trace.hpp"

// Made-up TCP over IPv4.
namespace baleen::bench {

constexpr u32 tcp_headers_size = ethernet_size + 40;
constexpr u16 bulk_port = 5001;

Template tcp_packet(bool from_client, u8 flags, u32 sequence, u32 acknowledgement, Bytes payload = {},
                    u16 port = bulk_port);

// Its first two packets. Both sides start at 0.
Flow handshake(u16 port = bulk_port);

}  // namespace baleen::bench
