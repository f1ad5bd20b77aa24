#pragma once

#include "proto/dialogue/probing.hpp"

namespace baleen::smtp {

// An FTP server greets alike, so elsewhere than on its own ports the client has to speak.
BALEEN_HD inline Probe probe(const Probing& in) {
  if (in.is_datagram) return Probe::no;
  if (!in.to_server) return in.on_own_port ? probe_prefix(in.start, literal<"220">()) : Probe::no;
  return probe_commands(in.start, in.on_own_port ? literal<"EHLO HELO QUIT MAIL">() : literal<"EHLO HELO">());
}

}  // namespace baleen::smtp
