#pragma once

#include "base/search.hpp"
#include "rules/operation.hpp"

namespace baleen {

// The whole pattern lies in a window that starts `skip` after the cursor, or after the field's start, and is `span`
// long.
struct Content {
  Ref<u8> pattern;
  Number skip;
  Number span;
  bool bounded = false;  // there is a span
  bool relative = false;
  bool nocase = false;
  bool negated = false;
  bool at_end = false;
  bool retries = false;  // a later test depends on which occurrence this takes

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const i64 size = buffer.bytes.size();
    const i64 start = (relative ? i64{buffer.cursor} : -i64{buffer.base}) + buffer.distance(skip);
    const i64 end = bounded ? lesser(start + buffer.distance(span), size) : size;
    const i64 from = greater(greater<i64>(start, buffer.resume), at_end ? size - pattern.count : 0);
    u32 found = max_u32;
    if (from + pattern.count <= end) {
      const Bytes window = buffer.bytes.first(static_cast<u32>(end));
      const u32 at = find_bytes(buffer.team, window, buffer.image[pattern], nocase, static_cast<u32>(from));
      if (at < window.size()) found = at;
    }
    const bool hopeless = !relative && buffer.resume == 0 && skip.is_constant() && span.is_constant();
    if ((found == max_u32) != negated) return hopeless ? Outcome::hopeless : Outcome::no;
    if (negated) return Outcome::yes;
    buffer.cursor = found + pattern.count;
    buffer.resume = found + 1;
    return retries ? Outcome::yes_for_now : Outcome::yes;
  }
};

}  // namespace baleen
