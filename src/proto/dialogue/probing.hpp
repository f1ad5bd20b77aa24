#pragma once

#include "base/ascii.hpp"
#include "proto/message.hpp"

namespace baleen {

// What a dialogue's probe is shown.
struct Probing {
  Bytes start;
  Bytes peer_start;  // what the other side has sent so far
  bool to_server;
  bool is_datagram;
  bool on_own_port;  // where a weak sign will do
};

BALEEN_HD inline Probe probe_prefix(Bytes start, Bytes prefix) {
  if (!starts_with(prefix, start.first(prefix.size()))) return Probe::no;
  return start.size() >= prefix.size() ? Probe::yes : Probe::unsure;
}

// For any of some words of four letters, in either case.
BALEEN_HD inline Probe probe_commands(Bytes start, Bytes words) {
  for (; !words.empty(); words = words.from(5)) {
    if (starts_with_nocase(words, start.first(4))) return start.size() >= 4 ? Probe::yes : Probe::unsure;
  }
  return Probe::no;
}

}  // namespace baleen
