#pragma once

#include "base/cursor.hpp"
#include "decode/decode_settings.hpp"
#include "decode/packet.hpp"

namespace baleen {

// The ends by which a packet belongs to a flow. They are its own, except that ICMP's "destination unreachable" belongs
// to the TCP or UDP flow that it quotes, as an answer to the quoted packet (RFC 792).
BALEEN_HD inline Endpoints flow_ends(const Packet& packet) {
  constexpr u8 unreachable = 3;
  if (packet.layer != Layer::icmp || packet.ends.ip_version != 4 || packet.icmp.type != unreachable) return packet.ends;
  Cursor in{packet.payload()};
  Endpoints answer = packet.ends;
  const u32 header_size = (in.byte() & 0x0fU) * 4;
  in.skip(8);
  answer.protocol = in.byte();
  in.skip(2);
  answer.destination.low = in.be32();
  answer.source.low = in.be32();
  in.skip(header_size - 20);
  answer.destination_port = in.be16();
  answer.source_port = in.be16();
  answer.has_ports = answer.protocol == ip_protocol::tcp || answer.protocol == ip_protocol::udp;
  // One that a module has made lies in the lane of its own addresses, which need not have the flow.
  const bool can_reach_flow = !packet.is_unshared || answer.pair_hash() == packet.ends.pair_hash();
  return answer.has_ports && !in.overrun && can_reach_flow ? answer : packet.ends;
}

constexpr u32 no_lane = max_u32;

BALEEN_HD inline u32 owning_lane(const Packet& packet, u32 lanes, Shard shard = {}) {
  const u32 hash = flow_ends(packet).pair_hash();
  return shard.takes(hash) ? hash % lanes : no_lane;
}

}  // namespace baleen
