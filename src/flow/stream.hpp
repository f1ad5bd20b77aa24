#pragma once

#include "base/span.hpp"

namespace baleen {

// Bytes that came ahead of their turn.
struct HeldSegment {
  const u8* data;
  u32 sequence;
  u32 size;
};

// One direction of a flow as contiguous memory: what earlier batches kept, then what this one added.
// A position counts the bytes that were ever appended, so a gap in the traffic takes up none.
struct Stream {
  u8* data = nullptr;
  u64 begin = 0;
  u64 end = 0;
  u64 keep_from = 0;  // the next batch starts here; a module lowers it to see bytes again
  Span<const HeldSegment> held;
  u32 slot = 0;
  bool lives_on = true;

  BALEEN_HD Bytes between(u64 from, u64 to) const {
    assert(begin <= from && from <= to && to <= end);
    return {data + (from - begin), static_cast<u32>(to - from)};
  }
  BALEEN_HD void keep(u64 position) { keep_from = lesser(keep_from, position); }
};

}  // namespace baleen
