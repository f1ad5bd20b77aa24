#pragma once

#include "base/cursor.hpp"
#include "rules/operation.hpp"

namespace baleen {

// Tests a field that is a number against a few ranges, any of which will do.
struct FieldNumber {
  static constexpr u32 most_ranges = 7;

  Range ranges[most_ranges];
  u32 range_count = 0;
  bool negated = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const u64 value = Cursor{buffer.bytes}.big_endian(buffer.bytes.size());
    bool listed = false;
    for (u32 i = 0; i < range_count; ++i) listed = listed || ranges[i].contains(value);
    return listed != negated ? Outcome::yes : Outcome::hopeless;
  }
};

}  // namespace baleen
