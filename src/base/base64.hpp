#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

namespace baleen {

enum class Base64Mode : u8 {
  rfc4648,  // ends at the first foreign byte; the last group may lack its padding
  rfc2045,  // passes over foreign bytes, and drops a last group that is not whole
  strict,   // takes only what an encoder writes
};

// 0 to 63 for a digit, and 64 for any other byte.
BALEEN_HD constexpr u32 base64_value(u8 c) {
  if (is_upper(c)) return c - 'A';
  if (is_lower(c)) return c - 'a' + 26;
  if (is_digit(c)) return c - '0' + 52;
  return c == '+' ? 62 : (c == '/' ? 63 : 64);
}

// False if the text is malformed. The output is shorter than the text.
BALEEN_HD inline bool decode_base64(Bytes text, Base64Mode mode, Writer& out) {
  u32 bits = 0;
  u32 place = 0;  // in the group of four
  bool padded = false;
  for (const u8 byte : text) {
    const u32 value = base64_value(byte);
    if (byte == '=') {
      if (place < 2 || (mode == Base64Mode::strict && !padded && bits % (place == 2 ? 16 : 4) != 0)) return false;
      padded = true;
    } else if (value == 64) {
      if (mode == Base64Mode::strict) return false;
      if (mode == Base64Mode::rfc4648) break;
      continue;
    } else {
      if (padded && (place != 0 || mode == Base64Mode::strict)) return false;
      padded = false;
      bits = bits << 6 | value;
      if (place > 0) out.put(static_cast<u8>(bits >> (6 - 2 * place)));
    }
    place = (place + 1) % 4;
  }
  if (mode != Base64Mode::rfc2045) return mode == Base64Mode::strict ? place == 0 : place != 1;
  if (place > 1) out.size -= lesser(out.size, padded ? 1 : place - 1);
  return true;
}

}  // namespace baleen
