#pragma once

#include "base/search.hpp"
#include "proto/dialogue/probing.hpp"
#include "proto/smb/operation.hpp"

namespace baleen::smb {

// The start of the first frame that has a message, or else the end of the bytes.
BALEEN_HD BALEEN_OUTLINE inline u32 find_frame(Bytes bytes) {
  constexpr u32 lead = frame_header_size + 1;
  for (u32 at = lead; (at = find_bytes(bytes, literal<"SMB">(), false, at)) < bytes.size(); ++at) {
    if (bytes[at - 1] >= first_marker && bytes[at - lead] == 0) return at - lead;
  }
  return bytes.size();
}

// Where NetBIOS opens the session, only the port tells.
BALEEN_HD inline Probe probe(const Probing& in) {
  constexpr u8 session_request = 0x81;
  constexpr u8 session_accepted = 0x82;
  if (in.is_datagram || in.start.empty()) return Probe::no;
  if (in.on_own_port && in.start[0] == (in.to_server ? session_request : session_accepted)) return Probe::yes;
  if (const u32 at = in.on_own_port ? find_frame(in.start) : 0; at > 0 && at < in.start.size()) return Probe::yes;
  if (in.start[0] != 0) return Probe::no;
  const Bytes message = in.start.from(frame_header_size);
  if (!message.empty() && (message[0] < first_marker || !starts_with(literal<"SMB">(), message.slice(1, 3))))
    return Probe::no;
  if (message.size() < 20) return Probe::unsure;
  if (message[0] < smb2_marker) return Probe::yes;
  const bool is_response = message[0] == smb1_marker ? message[9] >= 0x80 : (message[16] & 1) != 0;
  return is_response == in.to_server ? Probe::reversed : Probe::yes;
}

}  // namespace baleen::smb
