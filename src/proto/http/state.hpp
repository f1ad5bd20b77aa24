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
  u8 marks = 0;
  bool expects_continue : 1 = false;
  bool is_surplus : 1 = false;  // more body of a message that had ended
  bool settled = false;         // its last milestone has been reported, so its bytes need not be kept
};

struct SideState {
  u64 start = 0;  // of the open message
  u64 line_start = 0;
  u64 cursor = 0;
  OpenMessage message;
  u32 transaction = 0;
  Phase phase = Phase::first_line;
  bool has_continued = false;
  bool has_had_gap = false;
  BALEEN_FILL_TO(u64);
};

// Where the latest requests start, since the file in a response goes by its request's path.
class RequestStarts {
 public:
  static constexpr u32 capacity = 4;
  static constexpr u32 farthest = mib;  // behind the cursor
  static constexpr u64 forgotten = max_u64;

  // Transactions come in order, but some may be left out.
  BALEEN_HD void add(u32 transaction, u64 position) {
    known_ = known_ << lesser(transaction + 1 - end_, capacity) | 1;
    starts_[transaction % capacity] = static_cast<u32>(position);
    end_ = transaction + 1;
  }

  BALEEN_HD bool may_have_had(u32 transaction) const { return transaction < end_; }

  BALEEN_HD u64 find(u32 transaction, u64 cursor) const {
    const u32 age = end_ - 1 - transaction;
    if (transaction >= end_ || age >= capacity || (known_ >> age & 1) == 0) return forgotten;
    const u32 distance = static_cast<u32>(cursor) - starts_[transaction % capacity];
    return distance <= farthest ? cursor - distance : forgotten;
  }

  // Of those from a transaction on.
  BALEEN_HD u64 earliest(u32 transaction, u64 cursor) const {
    u64 position = forgotten;
    for (u32 each = greater(transaction, end_ - lesser(end_, capacity)); each < end_; ++each)
      position = lesser(position, find(each, cursor));
    return position;
  }

 private:
  u32 starts_[capacity] = {};  // the low bits
  u32 end_ = 0;                // one past the latest transaction
  u32 known_ = 0;              // a bit for each, with the latest lowest
};

struct State {
  SideState sides[2];
  // A bit for each of the last 64 requests, since a response's framing depends on its request's method.
  u64 head_requests = 0;
  u64 connect_requests = 0;
  RequestStarts request_starts;  // empty unless the settings name files

  BALEEN_HD void start(u32 side, u64 position) { sides[side] = {position, position, position}; }
  BALEEN_HD u64 keep_from(u32 side) const {
    return sides[side].message.settled ? sides[side].line_start : sides[side].start;
  }

  BALEEN_HD u64 oldest_unanswered() const { return request_starts.earliest(sides[1].transaction, sides[0].cursor); }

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
