#pragma once

#include "proto/dialogue/probing.hpp"

namespace baleen::ftp {

// Mail servers greet alike, and POP3 has USER and PASS too, but no numbers in its replies.
BALEEN_HD inline Probe probe(const Probing& in) {
  if (in.is_datagram) return Probe::no;
  if (!in.to_server) return probe_prefix(in.start, in.on_own_port ? literal<"220">() : literal<"220 (">());
  if (!in.peer_start.empty() && !is_digit(in.peer_start[0])) return Probe::no;
  const Probe probe = probe_commands(in.start, literal<"USER PASS PORT FEAT SYST AUTH OPTS">());
  if (probe != Probe::yes || in.on_own_port || starts_with(in.peer_start, literal<"220">())) return probe;
  if (in.start.size() == 4) return Probe::unsure;
  return starts_with(in.start, literal<"USER ">()) || starts_with(in.start, literal<"PASS ">()) ||
                 starts_with(in.start, literal<"PORT ">()) || starts_with(in.start, literal<"FEAT">())
             ? Probe::yes
             : Probe::no;
}

}  // namespace baleen::ftp

namespace baleen::ftp_data {

// Only its announcement gives it away.
BALEEN_HD inline Probe probe(const Probing& /*in*/) { return Probe::no; }

}  // namespace baleen::ftp_data
