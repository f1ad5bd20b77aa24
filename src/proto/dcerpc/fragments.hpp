#pragma once

#include "proto/dcerpc/fields.hpp"
#include "proto/dialogue/dialogue.hpp"

namespace baleen::dcerpc {

// A call's own state: how many packets of each direction had a stub, and how long those were.
struct Fragments {
  u32 counts[2];
  u32 sizes[2];

  // The sums of a long call are noted ever more seldom until it ends, so that its notes stay short.
  BALEEN_HD static void add(const Transaction& call, u8 way, u32 size, bool is_last) {
    constexpr u32 few = 16;
    auto& own = call.own<Fragments>();
    const u32 side = way == direction::to_server ? 0 : 1;
    const u32 count = ++own.counts[side];
    own.sizes[side] += size;
    if (is_last || count <= few || bit_count(count) == 1)
      call.note_number(field::fragments, u64{count} << 32 | own.sizes[side], 8, way);
  }
};

}  // namespace baleen::dcerpc
