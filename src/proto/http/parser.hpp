#pragma once

#include "proto/http/syntax.hpp"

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
  u8 unreported = 0;     // milestones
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
};

// Resumable at any byte.
template <class Input>
class Parser {
 public:
  static constexpr u32 most_headers = 1024;
  static constexpr u32 longest_line = 64 * kib;
  static constexpr u32 largest_head = 256 * kib;
  static constexpr u32 most_framing_per_byte = 8;  // chunks of one byte take six

  BALEEN_HD Parser(State& state, Input& in)
      : state_{state},
        in_{in},
        side_{state.sides[in.side()]},
        message_{side_.message},
        limits_{in.to_server ? in.settings.http.request : in.settings.http.response} {}

  BALEEN_HD BALEEN_OUTLINE void advance() {
    if (side_.phase == Phase::seeking && probe(in_.from(side_.cursor), in_.to_server) == Probe::yes) {
      in_.tally.add(Counter::http_unparsed, side_.cursor - side_.line_start);
      begin_message(Phase::first_line);
    }
    while (side_.cursor < in_.end) {
      const Phase phase = side_.phase;
      if (phase == Phase::sized_body || phase == Phase::endless_body || phase == Phase::chunk_data) {
        read_body();
      } else if (phase == Phase::tunnel) {
        in_.tally.add(Counter::http_unparsed, in_.end - side_.cursor);
        side_.start = side_.line_start = side_.cursor = in_.end;
      } else {
        read_line();
      }
    }
    if (body_is_due()) message_.unreported |= milestone::body;
    report();
  }

  // A body of known length resumes after the gap, but only what came before it is inspected.
  BALEEN_HD void cross_gap(u32 missing) {
    const bool counted = side_.phase == Phase::sized_body || side_.phase == Phase::chunk_data;
    if (side_.phase == Phase::tunnel) return;
    settle();
    if (counted && missing <= message_.remaining) {
      pass_body(missing);
    } else if (side_.phase != Phase::endless_body) {
      end_message(Phase::seeking);
    }
  }

  BALEEN_HD void finish() {
    if (side_.phase == Phase::first_line && side_.cursor > side_.line_start) take_line();
    if (side_.phase == Phase::headers) close_head();
    if (side_.phase != Phase::tunnel) end_message(Phase::seeking);
  }

 private:
  BALEEN_HD u32 message_size() const { return static_cast<u32>(side_.cursor - side_.start); }
  BALEEN_HD u64 request_bit() const { return u64{1} << side_.transaction % 64; }

  BALEEN_HD void read_line() {
    const u32 room = longest_line - static_cast<u32>(side_.cursor - side_.line_start);
    const Bytes unread = in_.from(side_.cursor).first(room);
    const u32 line_feed = find_byte(unread, '\n');
    side_.cursor += lesser(line_feed + 1, unread.size());
    if (line_feed < unread.size()) {
      take_line();
    } else if (unread.size() == room) {
      give_up_line();
    }
  }

  BALEEN_HD void give_up_line() {
    if (side_.phase == Phase::seeking || (side_.phase == Phase::first_line && !in_.to_server)) return take_line();
    in_.tally.add(Counter::http_head_limit);
    if (side_.phase == Phase::first_line) take_line();
    if (side_.phase == Phase::headers) close_head();
    end_message(Phase::seeking);
  }

  BALEEN_HD void take_line() {
    const Bytes whole = in_.stream.between(side_.line_start, side_.cursor);
    const Bytes line = without_line_end(whole);
    if (side_.phase == Phase::seeking && probe(line, in_.to_server) == Probe::yes) {
      side_.start = side_.line_start;
      side_.phase = Phase::first_line;
    }
    side_.line_start = side_.cursor;
    switch (side_.phase) {
      case Phase::first_line:
        return trim(line).empty() ? begin_message(Phase::first_line) : take_first_line(line);
      case Phase::headers:
        return line.empty() ? begin_body() : take_header(line);
      case Phase::chunk_size:
        return take_chunk_size(line);
      case Phase::chunk_end:
        side_.phase = Phase::chunk_size;
        return limit_framing();
      case Phase::trailers:
        return line.empty() ? end_message(Phase::first_line) : limit_framing();
      default:
        in_.tally.add(Counter::http_unparsed, whole.size());
        return begin_message(Phase::seeking);
    }
  }

  BALEEN_HD void take_first_line(Bytes line) {
    if (in_.to_server) {
      const Bytes method = first_word(trim_front(line));
      state_.head_requests =
          (state_.head_requests & ~request_bit()) | (equal(method, literal("HEAD")) ? request_bit() : 0);
      state_.connect_requests =
          (state_.connect_requests & ~request_bit()) | (equal(method, literal("CONNECT")) ? request_bit() : 0);
    } else if (starts_with_nocase(trim_front(line), literal("HTTP"))) {
      message_.status = static_cast<u16>(lesser<u64>(first_number(split_status_line(line).code, 10), 0xffff));
    } else {
      return take_headless_response();
    }
    side_.phase = Phase::headers;
    message_.head_size = message_size();
    message_.unreported |= milestone::opening;
  }

  // A first response without a status line is all body, as in HTTP/0.9. Later on, it is debris between messages.
  BALEEN_HD void take_headless_response() {
    if (side_.transaction > 0) {
      in_.tally.add(Counter::http_unparsed, message_size());
      return begin_message(Phase::seeking);
    }
    side_.line_start = side_.cursor = side_.start;
    side_.phase = Phase::endless_body;
  }

  BALEEN_HD void take_header(Bytes line) {
    if (++message_.header_count > most_headers || message_size() > largest_head) {
      in_.tally.add(Counter::http_head_limit);
      close_head();
      return end_message(Phase::seeking);
    }
    if (to_lower(line[0]) != 'c' && to_lower(line[0]) != 't') return;
    const Header header = split_header(line);
    if (equal_nocase(header.name, literal("content-length"))) {
      if (message_.remaining == not_a_number) message_.remaining = first_number(header.value, 10);
    } else if (equal_nocase(header.name, literal("transfer-encoding"))) {
      message_.body.chunked = message_.body.chunked || contains_nocase(header.value, literal("chunked"));
    } else if (equal_nocase(header.name, literal("content-encoding"))) {
      take_codings(header.value);
    }
  }

  BALEEN_HD void take_codings(Bytes list) {
    ContentCoding* codings = message_.body.codings;
    for (u32 comma = 0; !list.empty(); list = list.from(comma + 1)) {
      comma = find_byte(list, ',');
      const ContentCoding coding = coding_of(trim(list.first(comma)));
      if (coding == ContentCoding::identity) continue;
      codings[1] = codings[0];
      codings[0] = coding;
    }
  }

  BALEEN_HD void close_head() {
    message_.head_size = message_size();
    message_.unreported |= milestone::head;
  }

  BALEEN_HD void begin_body() {  // RFC 9112, section 6.3
    close_head();
    const u32 status = message_.status;
    const bool framed = message_.body.chunked || message_.remaining != not_a_number;
    const bool answers_connect = !in_.to_server && (state_.connect_requests & request_bit()) != 0;
    if ((status == 101 && !framed) || (answers_connect && status / 100 == 2)) {
      end_message(Phase::tunnel);
      state_.sides[0].phase = Phase::tunnel;
    } else if (status / 100 == 1 && !message_.body.chunked && (!framed || message_.remaining == 0)) {
      begin_message(Phase::first_line);  // an interim response: the real one follows
    } else if (!in_.to_server && ((state_.head_requests & request_bit()) != 0 || status == 304 || status == 204)) {
      end_message(Phase::first_line);
    } else if (message_.body.chunked) {
      side_.phase = Phase::chunk_size;
    } else if (framed ? message_.remaining == 0 : in_.to_server) {
      end_message(Phase::first_line);
    } else {
      side_.phase = framed ? Phase::sized_body : Phase::endless_body;
    }
  }

  BALEEN_HD void take_chunk_size(Bytes line) {
    if (line.empty()) return limit_framing();
    message_.remaining = chunk_size_of(line);
    if (message_.remaining == not_a_number) return end_message(Phase::seeking);
    side_.phase = message_.remaining == 0 ? Phase::trailers : Phase::chunk_data;
    limit_framing();
  }

  BALEEN_HD void limit_framing() {
    if (side_.cursor - side_.start > message_.head_size + u64{most_framing_per_byte} * limits_.limit) settle();
  }

  BALEEN_HD void read_body() {
    const auto size = static_cast<u32>(lesser(in_.end - side_.cursor, message_.remaining));
    const u32 inspected = message_.settled ? 0 : lesser(size, limits_.limit - message_.body.size);
    in_.tally.add(Counter::http_body_limit, size - inspected);
    message_.body.size += inspected;
    side_.line_start = side_.cursor += size;
    if (message_.body.size == limits_.limit) settle();
    pass_body(size);
  }

  BALEEN_HD void pass_body(u32 size) {
    if (side_.phase == Phase::endless_body || (message_.remaining -= size) > 0) return;
    if (side_.phase == Phase::sized_body) return end_message(Phase::first_line);
    side_.phase = Phase::chunk_end;
  }

  BALEEN_HD bool body_is_due() const {
    const u32 size = message_.body.size;
    if (message_.settled || size == message_.inspected) return false;
    if (in_.settings.http.body_inline) return true;
    return size >= limits_.minimal_size && (message_.inspected == 0 || size - message_.inspected >= limits_.window);
  }

  BALEEN_HD void settle() {
    if (message_.settled || (message_.head_size == 0 && message_.body.size == 0)) return;
    message_.unreported |= milestone::complete | (message_.body.size > 0 ? milestone::body : 0);
    report();
    message_.settled = true;
  }

  BALEEN_HD void report() {
    if (message_.unreported == 0) return;
    Message message{in_.stream.between(side_.start, side_.cursor), message_.head_size, side_.transaction};
    message.milestones = message_.unreported;
    if ((message_.unreported & milestone::body) != 0) {
      message.body = message_.body;
      const bool slides =
          message_.inspected >= limits_.minimal_size && message.body.codings[0] == ContentCoding::identity;
      if (slides) message.body.window_from = message_.inspected - lesser(message_.inspected, limits_.window);
      message_.inspected = message_.body.size;
    }
    message_.unreported = 0;
    in_.emit(message);
  }

  BALEEN_HD void end_message(Phase next) {
    settle();
    if (message_.settled) {
      ++side_.transaction;
      in_.boundary = side_.cursor;
    }
    begin_message(next);
  }

  BALEEN_HD void begin_message(Phase phase) {
    side_.start = side_.line_start = side_.cursor;
    side_.phase = phase;
    message_ = {};
  }

  State& state_;
  Input& in_;
  SideState& side_;
  OpenMessage& message_;
  const BodyLimits& limits_;
};

}  // namespace baleen::http
