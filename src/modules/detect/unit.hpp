#pragma once

#include "flow/flow_batch.hpp"
#include "proto/message.hpp"

namespace baleen {

// One value of a view.
struct Text {
  const u8* data;
  const Text* next;
  u32 size;
  u32 view;
  i32 origin;   // where in the bytes the field starts: after a look-back, or before a later window
  u32 scanned;  // no fast pattern can end later

  BALEEN_HD Bytes bytes() const { return {data, size}; }
};

// A stretch of one text that is to be scanned.
struct ScanTile {
  static constexpr u32 shortest_for_team = 160;

  const Text* text;
  u32 unit;
  u32 set;  // of literals: a view's index times View::variants, plus the variant
  u32 from;
  u32 to;
};

// What rules are evaluated on. Units close on events in the traffic, never at a batch's end.
struct alignas(16) Unit {
  enum class Kind : u8 {
    packet,  // with the chunk of the stream that it releases, if any
    chunk,   // released at a gap or at the flow's end
    message,
    unused,
  };

  const Step* step = nullptr;
  u32 flow = 0;  // index in the batch
  Kind kind = Kind::packet;
  AppProtocol protocol = AppProtocol::unknown;
  bool to_server = true;
  bool hides_payload = false;
  Bytes stream;  // the chunk, led by its look-back; or the stream from the message's start
  u32 look_back = 0;
  bool reveals_protocol = false;                      // it is the first of its side to have one
  AppProtocol first_protocol = AppProtocol::unknown;  // as in an AppIdentity
  Anomaly misrecognition = Anomaly::none;
  Message message;  // a chunk has only `body.base`, for how much its side had sent before
  Bytes body;
  const Text* texts = nullptr;
};

// What the stages after parsing know of the batch.
struct Units {
  Span<Unit> units;
  FlowBatch flows;

  BALEEN_HD u32 size() const { return units.size(); }
  BALEEN_HD Unit& operator[](u32 index) const { return units[index]; }
  void warm(u32 index) const {
    if (const Unit& unit = units[index]; unit.kind == Unit::Kind::packet) prefetch(*unit.step->packet);
  }

  BALEEN_HD Endpoints ends(const Unit& unit) const { return flows[unit.flow].ends(*unit.step); }

  // The client's stream from the request on that a response answers, or nothing.
  BALEEN_HD Bytes request_of(const Unit& unit) const {
    if (!unit.message.knows_request) return {};
    const Stream& stream = flows[unit.flow].streams[1 - unit.step->side];
    return stream.between(stream.begin, stream.end).from(unit.message.request_at - static_cast<u32>(stream.begin));
  }
};

}  // namespace baleen
