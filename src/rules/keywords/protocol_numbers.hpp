#pragma once

#include "base/cursor.hpp"
#include "rules/operation.hpp"

namespace baleen {

// Tests a field that is a number against some ranges, any of which will do.
struct FieldNumber {
  Ref<Range> ranges;
  bool negated = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const u64 value = Cursor{buffer.bytes}.big_endian(buffer.bytes.size());
    bool listed = false;
    for (const Range& range : buffer.image[ranges]) listed = listed || range.contains(value);
    return listed != negated ? Outcome::yes : Outcome::hopeless;
  }
};

}  // namespace baleen
