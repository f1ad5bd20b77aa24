#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

namespace baleen {

BALEEN_HD inline void put_hex(Bytes bytes, bool upper_case, bool with_colons, Writer& out) {
  const Bytes digits = upper_case ? literal<"0123456789ABCDEF">() : literal<"0123456789abcdef">();
  for (u32 i = 0; i < bytes.size(); ++i) {
    if (with_colons && i > 0) out.put(':');
    out.put(digits[bytes[i] >> 4]);
    out.put(digits[bytes[i] & 0x0f]);
  }
}

}  // namespace baleen
