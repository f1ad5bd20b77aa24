#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

namespace baleen {

enum class Transform : u8 { dot_prefix, to_lowercase, to_uppercase, strip_whitespace, compress_whitespace, url_decode };

// No transform adds more bytes than this.
constexpr u32 transform_growth = 1;

BALEEN_HD inline void url_decode(Bytes text, Writer& out) {
  for (u32 at = 0; at < text.size(); ++at) {
    const bool escaped =
        text[at] == '%' && at + 2 < text.size() && digit_value(text[at + 1]) < 16 && digit_value(text[at + 2]) < 16;
    if (escaped) {
      out.put(static_cast<u8>(digit_value(text[at + 1]) * 16 + digit_value(text[at + 2])));
      at += 2;
    } else {
      out.put(text[at] == '+' ? u8{' '} : text[at]);
    }
  }
}

BALEEN_HD inline void apply_transform(Transform transform, Bytes text, Writer& out) {
  if (transform == Transform::url_decode) return url_decode(text, out);
  if (transform == Transform::dot_prefix) out.put('.');
  bool after_space = false;
  for (const u8 byte : text) {
    const bool dropped = is_space(byte) && (transform == Transform::strip_whitespace ||
                                            (transform == Transform::compress_whitespace && after_space));
    after_space = is_space(byte);
    if (dropped) continue;
    out.put(transform == Transform::to_lowercase ? to_lower(byte)
                                                 : (transform == Transform::to_uppercase ? to_upper(byte) : byte));
  }
}

}  // namespace baleen
