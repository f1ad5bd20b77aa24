#pragma once

#include "proto/dcerpc/wire.hpp"
#include "proto/dialogue/probing.hpp"

namespace baleen::dcerpc {

BALEEN_HD inline Probe probe(const Probing& in) {
  if (in.start.empty() || in.start[0] != (in.is_datagram ? 4 : 5)) return Probe::no;
  if (in.is_datagram) {
    const DatagramHeader header = DatagramHeader::of(in.start);
    if (!header.is_valid || in.start[1] > type::fault) return Probe::no;
    return (header.type >= type::response) == in.to_server ? Probe::reversed : Probe::yes;
  }
  if (in.start.size() < Header::size) return in.start.size() < 2 || in.start[1] <= 1 ? Probe::unsure : Probe::no;
  const Header header = Header::of(in.start);
  if (!header.is_plausible() || (in.start[4] & 0xee) != 0 || in.start[5] > 3) return Probe::no;
  return header.is_answer() == in.to_server ? Probe::reversed : Probe::yes;
}

}  // namespace baleen::dcerpc
