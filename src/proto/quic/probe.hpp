#pragma once

#include "proto/dialogue/probing.hpp"
#include "proto/quic/wire.hpp"

namespace baleen::quic {

// A version that is not known, or a short header, may yet be followed by an Initial packet. Only the port tells those.
BALEEN_HD inline Probe probe(const Probing& in) {
  constexpr u32 shortest_packet = 21;
  if (!in.is_datagram) return Probe::no;
  if (in.on_own_port && in.start.size() >= shortest_packet) return Probe::yes;
  return LongPacket::at(in.start).kind != LongPacket::Kind::none ? Probe::yes : Probe::no;
}

}  // namespace baleen::quic
