#pragma once

#include "proto/dialogue/probing.hpp"
#include "proto/krb5/wire.hpp"

namespace baleen::krb5 {

// A message's tag, a SEQUENCE, and the version as its first member.
BALEEN_HD inline Probe probe(const Probing& in) {
  constexpr u8 application_tag = 0x60;
  if (!in.is_datagram && (in.start.empty() || in.start[0] != 0)) return Probe::no;
  Cursor rest{in.start.from(in.is_datagram ? 0 : 4)};
  const auto skip_length = [&] {
    const u32 first = rest.byte();
    rest.skip(first > 0x80 ? (first - 0x80) % 8 : 0);
  };
  const u32 kind = rest.byte() - u32{application_tag};
  if (rest.overrun) return in.start.size() < 2 || in.start[1] < 0x10 ? Probe::unsure : Probe::no;
  if ((kind < type::as_request || kind > type::ap_request + 1U) && kind != type::error) return Probe::no;
  skip_length();
  const bool has_sequence = rest.byte() == 0x30;
  skip_length();
  const bool has_version = rest.byte() / 2 == 0xa0 / 2 && rest.be32() == 0x03020105;
  if (rest.overrun) return Probe::unsure;
  if (!has_sequence || !has_version) return Probe::no;
  return (kind % 2 == 0 && kind != type::error) == in.to_server ? Probe::yes : Probe::reversed;
}

}  // namespace baleen::krb5
