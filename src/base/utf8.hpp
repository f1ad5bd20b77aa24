#pragma once

#include "base/span.hpp"

namespace baleen {

inline bool is_utf8(Bytes bytes) {  // RFC 3629
  for (u32 at = 0; at < bytes.size();) {
    const u8 lead = bytes[at++];
    if (lead < 0x80) continue;
    const u32 more = lead >= 0xf0 ? 3 : (lead >= 0xe0 ? 2 : 1);
    if (lead < 0xc2 || lead > 0xf4 || at + more > bytes.size()) return false;
    u32 code = lead & 0x3fU >> more;
    for (const u8 byte : bytes.slice(at, more)) {
      if (byte >> 6 != 2) return false;
      code = code << 6 | (byte & 0x3f);
    }
    at += more;
    const bool is_overlong = more > 1 && code < (more == 2 ? 0x800U : 0x10000U);
    if (is_overlong || code >> 11 == 0xd800 >> 11 || code > 0x10ffff) return false;
  }
  return true;
}

}  // namespace baleen
