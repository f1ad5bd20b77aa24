#pragma once

#include "base/anomaly.hpp"
#include "base/cursor.hpp"
#include "exec/parallel.hpp"
#include "flow/stream.hpp"
#include "proto/field.hpp"
#include "proto/proto_settings.hpp"

// HTTP/1, DNS and TLS each have two parts. The parser walks a flow, finds where messages begin and end, and skips bulk
// bytes by their length. Its field extractor then takes each message apart, with all messages running in parallel.
namespace baleen {

enum class Probe : u8 { no, unsure, yes, reversed };  // reversed: yes, but the side taken for the client is the server

enum class ContentCoding : u8 { identity, gzip, deflate, base64, quoted_printable, unknown };

struct BodyLayout {
  u32 size = 0;         // without chunk framing, but still in its content coding
  u32 base = 0;         // how much of the body came before these bytes, up to and including a gap
  u32 window_from = 0;  // the bytes before this were inspected with an earlier message
  bool chunked = false;
  ContentCoding codings[2] = {};  // in the order in which to undo them
  bool is_whole = false;          // it came to its proper end

  BALEEN_HD bool is_plain() const { return !chunked && codings[0] == ContentCoding::identity; }
};

// What a message is beyond its milestones.
namespace mark {
constexpr u8 logs = 1;              // its transaction is to be logged
constexpr u8 broken = 2;            // its body lacks some bytes
constexpr u8 big_endian = 4;        // as a remote call's numbers may be
constexpr u8 corrupt = 8;           // its body could not be inflated to its end
constexpr u8 unrequested = 16;      // a response
constexpr u8 continues_again = 32;  // a second 100 to one request
}  // namespace mark

// One side of a transaction, as far as it has come. In a dialogue, the wire is its notes.
struct Message {
  Bytes wire;
  u32 head_size = 0;
  u32 transaction = 0;
  BodyLayout body;
  u8 milestones = 0;  // those newly reached
  u8 marks = 0;
  Field body_field = Field::count;  // of a dialogue's, if it has a body
  bool knows_request = false;
  union {
    u32 request_at = 0;  // of a response: the low bits of its request's position in the other stream
    Anomaly fault;       // of TLS's oddities, if the parser had to say
  };
};

// One call of a parser. `Emit` takes each Message.
template <class Emit>
struct Parse {
  const ProtoSettings& settings;
  Team team;  // all its members run the parser, and share its searches
  Tally tally;
  const Stream& stream;
  u64 end;  // read no further
  bool to_server;
  Emit emit;
  bool peer_is_parsed;         // as far as it has been released
  bool peer_has_more;          // that is acknowledged, and has yet to be parsed
  u64 boundary = 0;            // set to the end of the last whole message or record, if there is one
  bool starts_tunnel = false;  // set if another protocol follows, from where the parser keeps each side
  bool awaits_http2 = false;   // and if it was named
  bool encrypted = false;      // set once raw bytes say nothing any more

  BALEEN_HD u32 side() const { return to_server ? 0 : 1; }
  BALEEN_HD Bytes from(u64 position) const { return stream.between(position, end); }
};

// Part of a field. `base` bytes of the field come before it.
struct FieldValue {
  Bytes bytes;
  u32 base = 0;
};

// Empty if there is no room, in which case the whole stage is run again on less.
template <class T = u8>
BALEEN_HD Span<T> scratch_in(const Heap& heap, u32 count) {
  T* items = heap.allocate<T>(count);
  return {items, items == nullptr ? 0 : count};
}

// Where an extractor puts fields: add(Field, FieldValue) is the `Sink`'s own.
struct Extraction {
  const ProtoSettings& settings;
  FieldSet wanted;
  Heap heap;
  Tally tally;
  u64 time_us = 0;  // of a message
  u32 piece = 0;    // requests smaller than this share so much of the heap, since each costs a GPU an atomic
  mutable Span<u8> unused;

  template <class T = u8>
  BALEEN_HD Span<T> scratch(u32 count) const {
    static_assert(alignof(T) <= 8);
    const u64 size = round_up<u64>(u64{count} * sizeof(T), 8);
    if (size >= piece / 2) return scratch_in<T>(heap, count);
    u8* start = cut_from_piece(static_cast<u32>(size));
    return {reinterpret_cast<T*>(start), start == nullptr ? 0 : count};
  }

  BALEEN_HD BALEEN_OUTLINE u8* cut_from_piece(u32 size) const {
    if (size >= unused.size()) unused = scratch_in(heap, piece);
    u8* start = unused.data();
    unused = unused.from(size);
    return start;
  }

  template <class Sink>
  BALEEN_HD void add_number(Sink& sink, Field field, u64 value, u32 size) const {
    if (!wanted.has(field)) return;
    Writer out{scratch(size)};
    out.put_big_endian(value, size);
    sink.add(field, FieldValue{out.written()});
  }
};

}  // namespace baleen
