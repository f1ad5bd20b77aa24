#pragma once

#include "base/cursor.hpp"

namespace baleen {

// X.690, section 10.
struct DerValue {
  u8 tag = 0;
  Bytes contents;
};

BALEEN_HD inline DerValue read_der(Cursor& in) {
  const u8 tag = in.byte();
  const u32 size = in.byte();
  if (size < 0x80) return {tag, in.take(size)};
  return {tag, size - 0x80 <= 4 ? in.sized(size - 0x80) : in.take(max_u32)};
}

}  // namespace baleen
