#pragma once

#include "proto/dialogue/probing.hpp"
#include "proto/quic/wire.hpp"

namespace baleen::quic {

BALEEN_HD inline Probe probe(const Probing& in) {
  return in.is_datagram && LongPacket::at(in.start).kind != LongPacket::Kind::none ? Probe::yes : Probe::no;
}

}  // namespace baleen::quic
