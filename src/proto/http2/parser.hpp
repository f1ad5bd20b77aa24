#pragma once

#include "proto/http2/probe.hpp"
#include "proto/http2/streams.hpp"

namespace baleen::http2 {

// The frames (RFC 9113, sections 4 and 6). Data is read as it comes, and any other frame once it is whole.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    Side& own = sides_[talk.side()];
    if (own.is_lost) {
      talk.count(Counter::http_unparsed, unread.size());
      return unread.size();
    }
    if (own.left > 0) return read_rest(talk, own, unread.first(own.left));
    if (talk.to_server() && !has_preface_) {
      const Probe probe = probe_prefix(unread, preface());
      if (probe == Probe::unsure) return 0;
      has_preface_ = true;
      if (probe == Probe::yes) return preface().size();
      talk.raise(talk.no_transaction(), Event::invalid_client_magic);
    }
    Cursor in{unread};
    const Frame frame{static_cast<u32>(in.big_endian(3)), in.byte(), in.byte(), in.be32() & stream_mask};
    if (in.overrun) return 0;
    const bool wants_whole = frame.type != data || talk.wants(field::frame) || talk.wants(field::frame_data);
    const bool is_read = talk.is_watched() && (frame.size <= mib || frame.type == data);
    const u32 needed = !is_read ? 0 : (wants_whole && frame.size <= mib ? frame.size : lesser(frame.size, 1U));
    if (in.rest.size() < needed) return 0;
    const Bytes start = unread.first(frame_header_size + frame.size);
    own.left = frame.size - (start.size() - frame_header_size);
    own.data_left = 0;
    own.ends_stream = false;
    own.is_unread = !is_read && talk.is_watched();
    if (frame.size >= long_frame) talk.raise(talk.no_transaction(), Event::long_frame_data);
    if (is_read) read_frame(talk, own, frame, start);
    if (own.is_unread) talk.count(Counter::http_unparsed, frame.size - own.left);
    if (own.left == 0) end_frame(talk, own);
    return start.size();
  }

  // Past a frame's end, neither the next frame nor the table of headers can be known.
  BALEEN_HD BALEEN_OUTLINE void cross_gap(Dialogue& talk, u32 missing) {
    Side& own = sides_[talk.side()];
    own.is_lost = own.is_lost || missing == 0 || missing > own.left;
    if (own.is_lost) return;
    talk.skip(talk.find_body(own.stream), lesser(missing, own.data_left));
    own.data_left -= lesser(missing, own.data_left);
    own.left -= missing;
    if (own.left == 0) end_frame(talk, own);
  }

 private:
  enum Type : u8 { data, headers, priority, reset, settings, promise, ping, go_away, window_update, continuation };

  static constexpr u32 stream_mask = 0x7fffffff;
  static constexpr u32 long_frame = 64 * kib;
  static constexpr u32 longest_block = 96 * kib;
  static constexpr u8 end_stream_flag = 1;
  static constexpr u8 end_headers_flag = 4;
  static constexpr u8 padded_flag = 8;
  static constexpr u8 priority_flag = 0x20;

  struct Frame {
    u32 size;
    u8 type;
    u8 flags;
    u32 stream;

    BALEEN_HD bool has(u8 flag) const { return (flags & flag) != 0; }
  };

  struct Side {
    u32 left;  // of the frame
    u32 data_left;
    u32 stream;
    bool ends_stream;
    bool is_unread;
    bool is_lost;
  };

  // Of a block that has not all come.
  struct OpenBlock {
    u32 stream;
    bool is_promise;
    bool ends_stream;
  };

  BALEEN_HD u32 read_rest(Dialogue& talk, Side& own, Bytes bytes) {
    const Bytes content = bytes.first(own.data_left);
    if (!content.empty()) talk.find_body(own.stream).add(talk.piece_of(content));
    if (own.is_unread) talk.count(Counter::http_unparsed, bytes.size());
    own.data_left -= content.size();
    own.left -= bytes.size();
    if (own.left == 0) end_frame(talk, own);
    return bytes.size();
  }

  BALEEN_HD void end_frame(Dialogue& talk, const Side& own) {
    if (own.ends_stream) Streams{talk, streams_}.end_side(talk.find(own.stream), own.stream, talk.side());
    talk.end_message();
  }

  BALEEN_HD BALEEN_OUTLINE void read_frame(Dialogue& talk, Side& own, const Frame& frame, Bytes start) {
    Streams streams{talk, streams_};
    if ((frame.type == data || frame.type == headers) && streams.was_completed(frame.stream))
      talk.raise(talk.no_transaction(), Event::stream_id_reuse);
    const Transaction stream = streams.of(frame.stream, frame.type == headers || frame.type == reset);
    const u8 way = talk.direction();
    talk.frame(stream, field::frame_header, start.first(frame_header_size));
    talk.frame(stream, field::frame_data, start.from(frame_header_size));
    talk.frame(stream, field::frame, start);
    own.stream = frame.stream;

    Cursor in{start.from(frame_header_size)};
    const bool may_be_padded = frame.type == data || frame.type == headers || frame.type == promise;
    const u32 padding = may_be_padded && frame.has(padded_flag) ? in.byte() : 0;
    const u32 content_size = in.rest.size() + own.left;
    if (padding > content_size) return talk.raise(stream, Event::invalid_frame_data);
    in.rest = in.rest.first(content_size - padding);
    if (talk.wants(field::frame_type)) note_once(stream, field::frame_type, frame.type, 1, way);
    if (frame.type == data) {
      if (frame.stream == 0) talk.raise(stream, Event::data_stream_zero);
      if (frame.stream != 0 && content_size > padding)
        streams.body_of(stream, frame.stream).add(talk.piece_of(in.rest));
      own.is_unread = !stream.exists();
      own.data_left = content_size - padding - in.rest.size();
      own.ends_stream = frame.has(end_stream_flag);
    } else if (frame.type == headers || frame.type == promise || frame.type == continuation) {
      read_headers(talk, own, frame, stream, in);
    } else if (frame.type < continuation) {
      read_control(talk, frame, stream, in);
    }
    if (frame.stream == 0) stream.close();
  }

  // Rules on these see the stream again with each new value.
  BALEEN_HD BALEEN_OUTLINE static void note_once(const Transaction& stream, Field field, u64 value, u32 size, u8 way) {
    bool is_known = stream.state().is_overfull;
    if (!is_known)
      stream.notes().for_each(field, way,
                              [&](Bytes noted) { is_known = is_known || Cursor{noted}.big_endian(size) == value; });
    if (is_known) return;
    stream.note_number(field, value, size, way);
    stream.reach(milestone::body, way);
  }

  BALEEN_HD void read_control(Dialogue& talk, const Frame& frame, const Transaction& stream, Cursor in) {
    constexpr u32 most_settings = 256;
    const u8 way = talk.direction();
    if (frame.type == priority || frame.type == go_away) in.skip(4);
    const u64 value = frame.type == settings ? 0 : in.big_endian(frame.type == priority ? 1 : 4);
    if (in.overrun || (frame.type == settings && frame.size % 6 != 0))
      return talk.raise(stream, Event::invalid_frame_length);
    if (frame.type == priority) note_once(stream, field::priority, value, 1, way);
    if (frame.type == window_update && talk.wants(field::window))
      note_once(stream, field::window, value & stream_mask, 4, way);
    if (frame.type == reset || frame.type == go_away) note_once(stream, field::error, value, 4, way);
    for (u32 i = 0; frame.type == settings && i < most_settings && !in.rest.empty(); ++i)
      note_once(stream, field::setting, in.big_endian(6), 6, way);
    if (frame.type == settings) talk.count(Counter::dialogue_unparsed, in.rest.size());
    for (u32 side = 0; side < 2 && frame.type == reset && frame.stream != 0; ++side)
      Streams{talk, streams_}.end_side(stream, frame.stream, side, false);
  }

  BALEEN_HD void read_headers(Dialogue& talk, Side& own, const Frame& frame, const Transaction& stream, Cursor in) {
    OpenBlock open{frame.stream, frame.type == promise, frame.type == headers && frame.has(end_stream_flag)};
    if (frame.type == headers && frame.has(priority_flag))
      note_once(stream, field::priority, in.big_endian(5) & 0xff, 1, talk.direction());
    if (open.is_promise) open.stream = in.be32() & stream_mask;
    if (in.overrun) return talk.raise(stream, Event::invalid_frame_data);
    Bytes block = in.rest;
    if (frame.type == continuation || !frame.has(end_headers_flag)) {
      if (frame.type == continuation && !talk.recall(kept::block, talk.side()).exists())
        talk.raise(stream, Event::continuation_without_headers);
      Memo::Entry& gathered = talk.value(kept::block, talk.side());
      if (frame.type != continuation) {
        talk.memo().clear(gathered);
        gathered.as<OpenBlock>() = open;
      }
      open = gathered.as<OpenBlock>();
      const u32 room = longest_block - gathered.size;
      talk.count(Counter::http_unparsed, block.from(room).size());
      talk.memo().append(gathered, block.first(room));
      if (!frame.has(end_headers_flag)) return;
      block = gathered.bytes();
      talk.memo().erase(gathered);
    }
    Streams streams{talk, streams_};
    streams.take_headers(open.stream == frame.stream ? stream : streams.of(open.stream, open.is_promise), block,
                         open.is_promise);
    own.stream = open.stream;
    own.ends_stream = open.ends_stream;
  }

  Side sides_[2];
  Streams::State streams_;
  bool has_preface_;
};

}  // namespace baleen::http2
