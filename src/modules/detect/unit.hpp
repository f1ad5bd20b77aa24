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
  i32 origin;  // where in the bytes the field starts: after a look-back, or before a later window

  BALEEN_HD Bytes bytes() const { return {data, size}; }
};

// A stretch of one text that is to be scanned.
struct ScanTile {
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
  Message message;
  Bytes body;
  const Text* texts = nullptr;
};

// One flow's places in the list of units. Nearly every step takes one, so they are reserved for all the steps left,
// which keeps the latency of an atomic out of each.
class UnitSlots {
 public:
  BALEEN_HD UnitSlots(List<Unit> list, u32 steps) : list_{list}, steps_left_{steps} {}
  BALEEN_HD explicit UnitSlots(Span<Unit> reserved) : free_{reserved}, steps_left_{reserved.size()} {}

  // Null if the list is full.
  BALEEN_HD Unit* take() {
    if (free_.empty()) {
      const u32 count = greater(steps_left_, 1U);
      free_ = {list_.reserve(count), count};
    }
    if (free_.data() == nullptr) return nullptr;
    Unit* slot = free_.data();
    free_ = free_.from(1);
    return slot;
  }
  BALEEN_HD void push(const Unit& unit) {
    if (Unit* slot = take()) store_whole(slot, unit);
  }

  // Gives a place for each of the next steps, for another thread to fill. Null if the list is full.
  BALEEN_HD Unit* split_off(u32 steps) {
    if (free_.size() < steps) {
      void_unused();
      free_ = {list_.reserve(steps_left_), steps_left_};
    }
    Unit* part = free_.data();
    if (part != nullptr) free_ = free_.from(steps);
    end_steps(steps);
    return part;
  }

  BALEEN_HD void end_steps(u32 count) {
    steps_left_ -= count;
    if (steps_left_ == 0) void_unused();
  }

 private:
  BALEEN_HD void void_unused() {
    if (free_.data() == nullptr) return;
    for (Unit& unit : free_) unit = {nullptr, 0, Unit::Kind::unused};
  }

  List<Unit> list_;
  Span<Unit> free_;
  u32 steps_left_;
};

// What the stages after parsing know of the batch.
struct Units {
  Span<Unit> units;
  FlowBatch flows;

  BALEEN_HD u32 size() const { return units.size(); }
  BALEEN_HD Unit& operator[](u32 index) const { return units[index]; }
  BALEEN_HD Endpoints ends(const Unit& unit) const { return flows[unit.flow].ends(*unit.step); }
};

}  // namespace baleen
