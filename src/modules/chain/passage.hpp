#pragma once

#include "decode/decode_settings.hpp"
#include "exec/parallel.hpp"
#include "flow/event_place.hpp"

// What a chain notes on the device while a slice of packets goes through it.
namespace baleen::chain {

// What is to become of a captured frame.
namespace mark {
constexpr u32 dropped = 1;
constexpr u32 rejected = 2;
constexpr u32 rewritten = 4;
constexpr u32 dumped = 8;
constexpr u32 for_kernel = 16;
constexpr u32 foreign = 32;          // it is a fragment or a tunnel's, and another lane sends it on
constexpr u32 first_callback = 256;  // and a bit for each further module that has one
constexpr u32 most_callbacks = 8;
constexpr u32 callbacks = first_callback * ((1 << most_callbacks) - 1);
constexpr u32 handed_out = dumped | for_kernel | callbacks;
}  // namespace mark

// One packet's way through the chain. Those of captured frames come first, in capture order, and then those of rebuilt
// datagrams and of packets in tunnels.
struct Passage {
  static constexpr u8 gone = 255;

  const Packet* packet = nullptr;  // as it is now
  u32 frame = 0;                   // the passage of the frame that brought it, which takes its marks
  u32 marks = 0;
  u32 class_key = 0;
  u8 position = 0;  // the first that it has yet to pass
  bool is_foreign = false;
  BALEEN_FILL_TO(u64);
};

// Where a module stands. A position has one module, or several among which the class key chooses.
struct Seat {
  u8 position = 0;
  u8 choice = 0;
  u8 last_choice = 0;
  u8 module = 0;            // counted along the whole chain
  bool is_leading = false;  // it comes before flows are tracked, and so serves every lane that has a frame
  u32 callback_mark = 0;

  BALEEN_HD u32 choice_of(const Passage& passage) const { return lesser<u32>(passage.class_key, last_choice); }
  BALEEN_HD bool is_next_for(const Passage& passage) const {
    return passage.position <= position && choice_of(passage) == choice;
  }
};

struct Emitted {
  static constexpr u32 largest_body = 48;

  EventPlace place;
  Stamp stamp;
  Endpoints ends;
  FlowTotals totals;
  u8 module = 0;
  bool from_client = true;
  u8 body[largest_body] = {};
};

// The parts of a key are the user's to fill.
struct TableKey {
  u64 high = 0;
  u64 low = 0;
  u64 tag = 0;

  BALEEN_HD bool operator==(const TableKey& other) const {
    return high == other.high && low == other.low && tag == other.tag;
  }
};

// A slice may be run again in parts, so a hook only lists its writes, and they are made on commit.
struct TableWrite {
  TableKey key;
  u64 value = 0;
  u64 stamp = 0;  // orders the visits that set one key
  u32 slot = 0;
  u16 table = 0;
  bool replaces = false;
};

// All that hooks can write to.
struct Effects {
  Span<Passage> passages;
  DecodeSettings decoding;
  Heap frames;
  List<Emitted> events;
  List<TableWrite> writes;
  Span<u64> counters;
  Tally tally;
};

// The flows of a slice, with the passage of each step.
struct RoutedFlows {
  static constexpr u32 no_passage = max_u32;

  FlowBatch flows;
  Span<const u32> step_ends;  // by flow
  Span<u32> passages;

  BALEEN_HD Span<u32> passages_of(u32 flow) const {
    return passages.first(step_ends[flow]).from(flow == 0 ? 0 : step_ends[flow - 1]);
  }
};

// One module's run over one slice. Its items are frames, or flows if it has state for them.
struct Turn {
  Seat seat;
  Effects effects;
  u32 items = 0;
  Span<const u64> order;  // the low half of each names an item; empty if they are taken as they come
  RoutedFlows routed;
  const u8* lasting = nullptr;  // by flow id
  u8* updated = nullptr;        // by index in the slice

  BALEEN_HD u32 item(u32 rank) const { return order.empty() ? rank : static_cast<u32>(order[rank]); }
};

}  // namespace baleen::chain
