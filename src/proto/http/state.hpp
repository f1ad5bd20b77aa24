#pragma once

#include "proto/http/syntax.hpp"

// What the parser carries from one call to the next.
namespace baleen::http {

enum class Phase : u8 {
  first_line,
  headers,
  sized_body,
  endless_body,
  chunk_size,
  chunk_data,
  chunk_end,
  trailers,
  seeking,  // for a line that starts a message
  tunnel,
};

// What is known of the message being read.
struct OpenMessage {
  u64 remaining = not_a_number;  // of the body or chunk
  u32 head_size = 0;
  u32 inspected = 0;  // of the body
  BodyLayout body;
  u16 header_count = 0;
  u16 status = 0;
  u8 unreported = 0;  // milestones
  bool expects_continue = false;
  bool settled = false;  // its last milestone has been reported, so its bytes need not be kept
};

struct SideState {
  u64 start = 0;  // of the open message
  u64 line_start = 0;
  u64 cursor = 0;
  OpenMessage message;
  u32 transaction = 0;
  Phase phase = Phase::first_line;
};

struct State {
  SideState sides[2];
  // A bit for each of the last 64 requests, since a response's framing depends on its request's method.
  u64 head_requests = 0;
  u64 connect_requests = 0;

  BALEEN_HD void start(u32 side, u64 position) { sides[side] = {position, position, position}; }
  BALEEN_HD u64 keep_from(u32 side) const {
    return sides[side].message.settled ? sides[side].line_start : sides[side].start;
  }

  BALEEN_HD bool skip_to(u32 side, u64 end, bool /*needs_boundaries*/) {
    SideState& own = sides[side];
    const u64 size = end - own.cursor;
    const bool counted = own.phase == Phase::sized_body || own.phase == Phase::chunk_data;
    const bool in_body = counted ? size < own.message.remaining : own.phase == Phase::endless_body;
    if (own.phase != Phase::tunnel && !(in_body && own.message.settled)) return false;
    if (own.phase == Phase::tunnel) own.start = end;
    if (counted) own.message.remaining -= size;
    own.line_start = own.cursor = end;
    return true;
  }
};

}  // namespace baleen::http
