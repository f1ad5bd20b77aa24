#pragma once

#include "proto/http/passed_lines.hpp"
#include "proto/http/state.hpp"

namespace baleen::http {

// Resumable at any byte.
template <class Input>
class Parser {
 public:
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
    while (side_.cursor < in_.end && !in_.starts_tunnel) {
      const Phase phase = side_.phase;
      if (phase == Phase::sized_body || phase == Phase::endless_body || phase == Phase::chunk_data) {
        read_body();
      } else if (phase == Phase::tunnel) {
        in_.tally.add(Counter::http_unparsed, in_.end - side_.cursor);
        side_.start = side_.line_start = side_.cursor = in_.end;
      } else if (phase != Phase::first_line || side_.cursor > side_.line_start || !read_headless()) {
        if (phase == Phase::headers && side_.cursor == side_.line_start) pass_plain_headers();
        if (phase == Phase::seeking && side_.cursor == side_.line_start) pass_stray_lines();
        read_line();
      }
    }
    if (body_is_due()) message_.unreported |= milestone::body;
    report();
  }

  // A body resumes after the gap if its framing is still known. Inspection does too, though without the head, unless
  // the body is chunked or compressed.
  BALEEN_HD void cross_gap(u32 missing) {
    const bool counted = side_.phase == Phase::sized_body || side_.phase == Phase::chunk_data;
    if (side_.phase == Phase::tunnel) return;
    side_.has_had_gap = true;
    if (counted ? missing > message_.remaining : side_.phase != Phase::endless_body) return end_message(Phase::seeking);
    const u64 passed = u64{message_.body.base} + message_.body.size + missing;
    const bool resumes = !message_.settled && message_.body.is_plain() && passed < limits_.limit;
    settle();
    if (resumes) {
      side_.start = side_.cursor;
      message_ = {message_.remaining};
      message_.body.base = static_cast<u32>(passed);
    }
    message_.settled = !resumes;
    pass_body(missing);
  }

  BALEEN_HD void finish() {
    if (side_.phase == Phase::first_line && side_.cursor > side_.line_start) take_line();
    if (side_.phase == Phase::headers) close_head();
    message_.body.is_whole = side_.phase == Phase::endless_body || side_.phase == Phase::trailers;
    if (side_.phase != Phase::tunnel) end_message(Phase::seeking);
  }

 private:
  BALEEN_HD u32 message_size() const { return static_cast<u32>(side_.cursor - side_.start); }
  BALEEN_HD u64 request_bit() const { return u64{1} << side_.transaction % 64; }

  // Near a limit the lines are left to be read one by one.
  BALEEN_HD void pass_plain_headers() {
    const Lines lines = leading_plain_headers(in_.team, in_.from(side_.cursor).first(longest_line));
    if (message_.header_count + lines.count > most_headers || message_size() + lines.size > largest_head) return;
    message_.header_count += lines.count;
    side_.line_start = side_.cursor += lines.size;
  }

  BALEEN_HD void pass_stray_lines() {
    const u32 size = leading_stray_lines(in_.team, in_.from(side_.cursor).first(longest_line), in_.to_server).size;
    if (size == 0) return;
    in_.tally.add(Counter::http_unparsed, size);
    side_.cursor += size;
    begin_message(Phase::seeking);
  }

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
    if (side_.phase == Phase::seeking) return take_line();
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
        message_.body.is_whole = true;
        if (line.empty()) return end_message(Phase::first_line);
        in_.tally.add(Counter::http_unparsed, whole.size());
        return limit_framing();
      default:
        in_.tally.add(Counter::http_unparsed, whole.size());
        return begin_message(Phase::seeking);
    }
  }

  BALEEN_HD void take_first_line(Bytes line) {
    if (in_.to_server) {
      const Bytes method = first_word(trim_front(line));
      state_.head_requests =
          (state_.head_requests & ~request_bit()) | (equal(method, literal<"HEAD">()) ? request_bit() : 0);
      state_.connect_requests =
          (state_.connect_requests & ~request_bit()) | (equal(method, literal<"CONNECT">()) ? request_bit() : 0);
      if (in_.settings.http.names_files && in_.stream.between(side_.start, side_.cursor).back() == '\n')
        state_.request_starts.add(side_.transaction, side_.start);
    } else {
      message_.status = static_cast<u16>(lesser<u64>(first_number(split_status_line(line).code, 10), 0xffff));
      if (message_.status / 100 == 4) call_off_request_body();
      if (!has_request()) message_.marks |= mark::unrequested;
      if (message_.status == 100 && side_.has_continued) message_.marks |= mark::continues_again;
      side_.has_continued = message_.status == 100;
    }
    side_.phase = Phase::headers;
    message_.head_size = message_size();
    message_.unreported |= milestone::opening;
  }

  // A request may have been lost in a gap.
  BALEEN_HD bool has_request() const {
    const SideState& request = state_.sides[0];
    return request.transaction > side_.transaction || request.has_had_gap || in_.peer_has_more ||
           request.cursor > request.start;
  }

  // A client that waited for leave to send its body sends none after a refusal.
  BALEEN_HD void call_off_request_body() {
    SideState& request = state_.sides[0];
    if (request.transaction != side_.transaction || !request.message.expects_continue) return;
    if (request.phase == Phase::headers || request.cursor != request.start + request.message.head_size) return;
    request = {request.cursor, request.cursor, request.cursor, {}, request.transaction + 1};
  }

  // Bytes where a message should start are all body in a first response, as in HTTP/0.9. Later on they are more body
  // of the message before. False if a message does start.
  BALEEN_HD bool read_headless() {
    if (in_.to_server && side_.transaction == 0) return false;
    const u32 size = surplus_size(in_.from(side_.cursor), in_.to_server);
    if (size == 0) return false;
    if (side_.transaction == 0) {
      side_.phase = Phase::endless_body;
      return true;
    }
    --side_.transaction;
    message_.is_surplus = true;
    add_to_body(size);
    end_message(Phase::first_line);
    return true;
  }

  // Endpoints differ on where a message with a wrong length ends, so what follows it at once is inspected with it.
  BALEEN_HD void end_framed_message() {
    message_.body.is_whole = true;
    add_to_body(surplus_size(in_.from(side_.cursor), in_.to_server));
    end_message(Phase::first_line);
  }

  BALEEN_HD void take_header(Bytes line) {
    if (++message_.header_count > most_headers || message_size() > largest_head) {
      in_.tally.add(Counter::http_head_limit);
      close_head();
      return end_message(Phase::seeking);
    }
    if (!may_frame_message(line)) return;
    const Header header = split_header(line);
    if (equal_nocase(header.name, literal<"content-length">())) {
      if (message_.remaining == not_a_number) message_.remaining = first_number(header.value, 10);
    } else if (equal_nocase(header.name, literal<"transfer-encoding">())) {
      message_.body.chunked = message_.body.chunked || contains_nocase(header.value, literal<"chunked">());
      take_codings(header.value);
    } else if (equal_nocase(header.name, literal<"content-encoding">())) {
      take_codings(header.value);
    } else if (equal_nocase(header.name, literal<"expect">())) {
      message_.expects_continue = true;
    }
  }

  BALEEN_HD void take_codings(Bytes list) {
    ContentCoding* codings = message_.body.codings;
    for_each_coding(list, [&](ContentCoding coding) {
      codings[1] = codings[0];
      codings[0] = coding;
    });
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
      const bool upgrades_to_http2 = status == 101 && in_.settings.of(AppProtocol::http2).over_tcp &&
                                     contains_nocase(in_.stream.between(side_.start, side_.cursor), literal<"h2c">());
      end_message(Phase::tunnel);
      state_.sides[0].phase = Phase::tunnel;
      in_.starts_tunnel = status != 101 || upgrades_to_http2;
      in_.awaits_http2 = upgrades_to_http2;
    } else if (status / 100 == 1 && !message_.body.chunked && (!framed || message_.remaining == 0)) {
      report();
      begin_message(Phase::first_line);  // an interim response: the real one follows
    } else if (!in_.to_server && ((state_.head_requests & request_bit()) != 0 || status == 304 || status == 204)) {
      message_.body.chunked = false;
      end_framed_message();
    } else if (message_.body.chunked) {
      side_.phase = Phase::chunk_size;
    } else if (framed ? message_.remaining == 0 : in_.to_server) {
      end_framed_message();
    } else {
      side_.phase = framed ? Phase::sized_body : Phase::endless_body;
    }
  }

  BALEEN_HD void take_chunk_size(Bytes line) {
    if (line.empty()) return limit_framing();
    message_.remaining = chunk_size_of(line);
    if (message_.remaining == not_a_number) {
      if (in_.to_server || message_.settled || message_.body.size > 0) return end_message(Phase::seeking);
      message_.body.chunked = false;  // it never was
      side_.line_start = side_.cursor = side_.start + message_.head_size;
      side_.phase = Phase::endless_body;
      return;
    }
    side_.phase = message_.remaining == 0 ? Phase::trailers : Phase::chunk_data;
    limit_framing();
  }

  BALEEN_HD void limit_framing() {
    if (side_.cursor - side_.start > message_.head_size + u64{most_framing_per_byte} * limits_.limit) settle();
  }

  BALEEN_HD void read_body() {
    const auto size = static_cast<u32>(lesser(in_.end - side_.cursor, message_.remaining));
    add_to_body(size);
    pass_body(size);
  }

  BALEEN_HD void add_to_body(u32 size) {
    const u32 room = limits_.limit - message_.body.base - message_.body.size;
    const u32 inspected = message_.settled ? 0 : lesser(size, room);
    in_.tally.add(Counter::http_body_limit, size - inspected);
    message_.body.size += inspected;
    side_.line_start = side_.cursor += size;
    if (inspected == room) settle();
  }

  BALEEN_HD void pass_body(u32 size) {
    if (side_.phase == Phase::endless_body) return;
    message_.remaining -= size;
    if (message_.remaining > 0) return;
    if (side_.phase == Phase::chunk_data) {
      side_.phase = Phase::chunk_end;
      return;
    }
    add_to_body(blank_line_size(in_.from(side_.cursor)));
    end_framed_message();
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
    message.marks = message_.marks;
    if ((message_.unreported & milestone::body) != 0) {
      message.body = message_.body;
      const bool slides =
          message_.inspected >= limits_.minimal_size && message.body.codings[0] == ContentCoding::identity;
      if (slides) message.body.window_from = message_.inspected - lesser(message_.inspected, limits_.window);
      message_.inspected = message_.body.size;
    }
    if (in_.settings.http.names_files && !in_.to_server && message.body.size > 0) point_at_request(message);
    message_.unreported = 0;
    in_.emit(message);
  }

  // What follows a gap or the end of a message has no head, and is no file.
  BALEEN_HD void point_at_request(Message& response) const {
    if (message_.is_surplus || (response.head_size == 0 && side_.transaction > 0)) return;
    const RequestStarts& starts = state_.request_starts;
    const u64 position = starts.find(side_.transaction, state_.sides[0].cursor);
    response.knows_request = position != RequestStarts::forgotten;
    response.request_at = static_cast<u32>(position);
    if (!response.knows_request && starts.may_have_had(side_.transaction) &&
        (response.milestones & milestone::complete) != 0)
      in_.tally.add(Counter::request_forgotten);
  }

  // A response to a request that was never seen uses up a transaction of both sides.
  BALEEN_HD void pass_unseen_request() {
    SideState& request = state_.sides[0];
    const bool is_between = request.phase == Phase::first_line || request.phase == Phase::seeking;
    if (is_between && request.cursor == request.start && in_.peer_is_parsed)
      request.transaction = greater(request.transaction, side_.transaction);
  }

  BALEEN_HD void end_message(Phase next) {
    settle();
    if (message_.settled || message_.body.base > 0) {
      ++side_.transaction;
      in_.boundary = side_.cursor;
      if (!in_.to_server) pass_unseen_request();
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
