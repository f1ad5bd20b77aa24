#pragma once

#include "proto/app_protocol.hpp"

namespace baleen {

// Which application protocol a flow carries.
struct alignas(8) AppIdentity {
  enum class Course : u8 { fresh, going, over };  // of a dialogue; only one that is going has a memo

  AppProtocol protocol = AppProtocol::unknown;
  AppProtocol first_protocol = AppProtocol::unknown;  // unless that is still the one
  Course course = Course::fresh;
  bool reversed : 1 = false;
  bool server_was_first : 1 = false;
  bool awaits_http2 : 1 = false;  // after an upgrade
  bool probe_failed[2] = {};
  bool revealed[2] = {};

  BALEEN_HD bool to_server(u32 side) const { return (side == 0) != reversed; }
  BALEEN_HD bool has_dialogue() const { return is_dialogue(protocol) && course != Course::over; }

  // For a packet that brings data. True if it is the side's first since the protocol was settled.
  BALEEN_HD bool reveal(u32 side) {
    if (protocol == AppProtocol::unknown || revealed[side]) return false;
    return revealed[side] = true;
  }
};

}  // namespace baleen
