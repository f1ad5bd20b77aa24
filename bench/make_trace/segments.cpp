#include "make_trace/segments.hpp"

#include <algorithm>
#include <utility>

#include "decode/packet.hpp"

namespace baleen::bench {

Template tcp_packet(bool from_client, u8 flags, u32 sequence, u32 acknowledgement, Bytes payload, u16 port) {
  Template packet{std::vector<u8>(tcp_headers_size + payload.size()), 0, from_client};
  std::ranges::copy(payload, packet.frame.begin() + tcp_headers_size);
  const u32 ports[] = {port, 40000};
  const u32 words[] = {0x0800,
                       0x4500,
                       40 + payload.size(),
                       0,
                       0,
                       0x4006,
                       0,
                       0,
                       0,
                       0,
                       0,  // the type of the frame, and IPv4
                       ports[from_client ? 1 : 0],
                       ports[from_client ? 0 : 1],
                       sequence >> 16,
                       sequence,
                       acknowledgement >> 16,
                       acknowledgement,
                       0x5000U | flags,
                       0xffff};
  for (u32 at = ethernet_size - 2; const u32 word : words) write_16(&packet.frame[std::exchange(at, at + 2)], word);
  packet.prepare_checksums(ethernet_size + 20, 20 + payload.size(), ip_protocol::tcp);
  return packet;
}

Flow handshake(u16 port) {
  return {tcp_packet(true, tcp_flag::syn, 0, 0, {}, port),
          tcp_packet(false, tcp_flag::syn | tcp_flag::ack, 0, 1, {}, port)};
}

}  // namespace baleen::bench
