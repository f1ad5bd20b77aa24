#pragma once

#include "proto/dialogue/probing.hpp"

namespace baleen::http2 {

constexpr u32 frame_header_size = 9;

BALEEN_HD inline Bytes preface() { return literal<"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n">(); }

// A server starts with its settings. That is a weak sign, so it counts only if more follows and the client has not
// told.
BALEEN_HD inline Probe probe(const Probing& in) {
  if (in.is_datagram) return Probe::no;
  if (in.to_server) return probe_prefix(in.start, preface().first(16));
  if (!starts_with(literal<"\0\0">(), in.start.first(2)) || (in.start.size() > 2 && in.start[2] % 6 != 0))
    return Probe::no;
  const Probe probe = probe_prefix(in.start.from(3), literal<"\4\0\0\0\0\0">());
  const u32 settings_size = frame_header_size + Cursor{in.start.from(2)}.byte();
  return probe == Probe::yes && in.start.size() < settings_size + 4 * frame_header_size ? Probe::unsure : probe;
}

}  // namespace baleen::http2
