#pragma once

#include "base/base64.hpp"
#include "rules/operation.hpp"

namespace baleen {

// The tests after it see the decoded bytes. These are kept in the frames of regular expressions, so a long text is put
// off for a deep stack just as an expression is.
struct Base64Decode {
  static constexpr u32 longest_text = 0xffff;

  u32 offset = 0;
  u32 size = longest_text;
  bool relative = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const Bytes text = buffer.bytes.from(relative ? buffer.cursor : 0).slice(offset, size);
    constexpr u32 frame_size = sizeof(RegexFrame);
    const Span<u8> room{reinterpret_cast<u8*>(buffer.frames.data()), buffer.frames.size() * frame_size};
    const u32 decoded = decode(text, room);
    if (decoded == room.size()) buffer.regex_fault = RegexOutcome::out_of_frames;
    if (decoded == 0) return Outcome::no;
    buffer.bytes = room.first(decoded);
    buffer.frames = buffer.frames.from(round_up(decoded, frame_size) / frame_size);
    buffer.base = buffer.cursor = 0;
    return Outcome::yes_for_good;
  }

 private:
  BALEEN_HD BALEEN_OUTLINE static u32 decode(Bytes text, Span<u8> room) {
    Writer out{room};
    return decode_base64(text, Base64Mode::rfc4648, out) ? out.size : 0;
  }
};

}  // namespace baleen
