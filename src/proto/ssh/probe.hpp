#pragma once

#include "proto/dialogue/probing.hpp"

namespace baleen::ssh {

BALEEN_HD inline Probe probe(const Probing& in) {
  return in.is_datagram ? Probe::no : probe_prefix(in.start, literal<"SSH-">());
}

}  // namespace baleen::ssh
