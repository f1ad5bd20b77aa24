#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/http2/hpack.hpp"
#include "proto/http2/notes.hpp"

namespace baleen::http2 {

namespace kept {
constexpr u8 table = 128;
constexpr u8 block = 129;  // of headers, while frames continue it
}  // namespace kept

// What frames do to streams. A transaction is a stream, or else one frame of the connection's own.
class Streams {
 public:
  struct State {
    u32 highest[2];  // of the even and of the odd ids
    u32 open;
    u32 completed;  // the latest to which both sides gave a proper end
  };

  BALEEN_HD Streams(Dialogue& talk, State& state) : talk_{talk}, state_{state} {}

  // Frames that trail a stream which has ended go nowhere, unless they may open it again.
  BALEEN_HD BALEEN_OUTLINE Transaction of(u32 id, bool may_open) {
    Transaction own = id == 0 ? talk_.no_transaction() : talk_.find(id);
    const bool has_ended = id != 0 && id <= state_.highest[id % 2];
    if (own.exists() || (has_ended && !may_open)) return own;
    own = talk_.begin(id);
    own.note_number(field::stream, id, 4);
    own.reach(milestone::opening, id == 0 ? talk_.direction() : 0);
    if (id == 0) return own;
    state_.highest[id % 2] = greater(state_.highest[id % 2], id);
    if (++state_.open > talk_.option(option::most_streams)) talk_.raise(own, Event::too_many_streams);
    return own;
  }

  // What was on its way when a stream was reset is no reuse, and which streams were is not kept.
  BALEEN_HD bool was_completed(u32 id) const { return id != 0 && id == state_.completed; }

  // The headers of a promise are those of a request.
  BALEEN_HD BALEEN_OUTLINE void take_headers(const Transaction& own, Bytes block, bool is_promise) {
    const u8 way = is_promise ? direction::to_server : talk_.direction();
    bool& has_head = own.own<Progress>().has_head[way == direction::to_server ? 0 : 1];
    const bool is_trailer = has_head;
    bool is_interim = false;
    u32 headers = 0;
    HeaderDecoder decoder{talk_.memo(), talk_.value(kept::table, talk_.side()),
                          lesser(talk_.option(option::largest_table), 128 * kib)};
    const HeaderDecoder::Fault fault = decoder.decode(
        block,
        [&](Bytes line) {
          own.note(field::header, line, way);
          ++headers;
          if (way == direction::to_client && starts_with(line, literal<"content-range: ">()) &&
              !http::is_content_range(split_header(line).value))
            talk_.raise(own, Event::invalid_range);
          is_interim = is_interim || starts_with(line, literal<":status: 1">());
        },
        [&](u32 size) { own.note_number(field::table_size, size, 4, way); });
    using Fault = HeaderDecoder::Fault;
    if (fault == Fault::integer_overflow) talk_.raise(own, Event::header_integer_overflow);
    if (fault == Fault::malformed) talk_.raise(own, Event::invalid_frame_data);
    if (fault == Fault::unknown_index) talk_.raise(own, Event::invalid_header);
    if (headers > http::most_headers) talk_.raise(own, Event::too_many_headers);
    if (decoder.has_overflowed()) talk_.raise(own, Event::header_table_overflow);
    if (is_trailer) return talk_.count(Counter::http_unparsed, block.size());
    has_head = !is_interim || way == direction::to_server;
    own.reach(milestone::opening | milestone::head, way);
    if (is_promise) own.own<Progress>().has_ended[0] = true;
    if (way == direction::to_server) audit_request(own);
  }

  BALEEN_HD BALEEN_OUTLINE Body body_of(const Transaction& own, u32 id) {
    const Body open = talk_.find_body(id);
    if (open.exists() || !own.exists()) return open;
    const ContentCoding coding =
        http::coding_of(find_header(own.notes(), talk_.direction(), literal<"content-encoding">()));
    const bool inflates = coding == ContentCoding::gzip || coding == ContentCoding::deflate;
    if (coding == ContentCoding::unknown) talk_.count(Counter::http_body_undecodable);
    return talk_.open_body(own, id, Field::file_data, inflates ? coding : ContentCoding::identity);
  }

  BALEEN_HD BALEEN_OUTLINE void end_side(const Transaction& own, u32 id, u32 side, bool is_whole = true) {
    if (!own.exists() || own.state().is_closed) return;
    bool (&has_ended)[2] = own.own<Progress>().has_ended;
    const Body body = talk_.find_body(id, side);
    if (!body.exists() && !has_ended[side]) own.reach(milestone::complete, direction::of_side(side));
    body.close(is_whole);
    has_ended[side] = true;
    if (!has_ended[1 - side]) return;
    own.close();
    if (is_whole) state_.completed = id;
    state_.open -= lesser(state_.open, 1U);
  }

 private:
  struct Progress {
    bool has_head[2];
    bool has_ended[2];
  };

  BALEEN_HD void audit_request(const Transaction& own) {
    const Bytes authority = find_header(own.notes(), direction::to_server, literal<":authority">());
    const Bytes host = find_header(own.notes(), direction::to_server, literal<"host">());
    if (!authority.empty() && !host.empty() && !equal_nocase(authority, host))
      talk_.raise(own, Event::authority_host_mismatch);
    if (find_byte(authority, '@') < authority.size()) talk_.raise(own, Event::userinfo_in_uri);
  }

  Dialogue& talk_;
  State& state_;
};

}  // namespace baleen::http2
