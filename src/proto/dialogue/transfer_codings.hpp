#pragma once

#include "base/base64.hpp"
#include "proto/message.hpp"

// RFC 2045, sections 6.7 and 6.8. Each member of a team takes a byte of each round, so one thread alone gives the same.
namespace baleen::mime {

BALEEN_HD constexpr u32 decoding_room(u32 size) { return 2 * size; }

// Packs what value_at(position) gives, which is more than a byte where it gives nothing.
template <class ValueAt>
BALEEN_HD u32 compact(u32 size, u8* out, Team team, const ValueAt& value_at) {
  u32 written = 0;
  for (u32 round = 0; round < size; round += team.size) {
    const u32 value = round + team.rank < size ? value_at(round + team.rank) : max_u32;
    const u32 votes = team.votes(value <= 0xff);
    if (value <= 0xff) out[written + bit_count(votes & ((1U << team.rank) - 1))] = static_cast<u8>(value);
    written += bit_count(votes);
  }
  team.meet();
  return written;
}

// Foreign bytes are passed over. Padding is a digit that gives no byte, so texts that were encoded apart may be joined.
BALEEN_HD inline Bytes decode_base64(Bytes text, u8* room, Team team) {
  constexpr u32 padding = 64;
  const u8* digits = room;
  const u32 count = compact(text.size(), room, team, [&](u32 at) {
    const u32 value = base64_value(text[at]);
    return value < 64 ? value : (text[at] == '=' ? padding : max_u32);
  });
  const u32 size = compact(count, room + text.size(), team, [&](u32 at) {
    const u32 place = at % 4;
    if (place == 0 || digits[at] == padding || digits[at - 1] == padding) return max_u32;
    return (u32{digits[at - 1]} << 2 * place | u32{digits[at]} >> (6 - 2 * place)) & 0xff;
  });
  return {room + text.size(), size};
}

// What a byte stands for can be told from the two before it and the two after it.
BALEEN_HD inline Bytes decode_quoted_printable(Bytes text, u8* room, Team team) {
  // Of the escape or the soft line break that starts there, or 0.
  const auto escape_size = [&](u32 at) -> u32 {
    if (at >= text.size() || text[at] != '=') return 0;
    const Bytes rest = text.slice(at + 1, 2);
    if (rest.empty() || rest[0] == '\n') return rest.empty() ? 1 : 2;
    if (rest.size() < 2) return 0;
    return (rest[0] == '\r' && rest[1] == '\n') || (digit_value(rest[0]) < 16 && digit_value(rest[1]) < 16) ? 3 : 0;
  };
  const u32 size = compact(text.size(), room, team, [&](u32 at) -> u32 {
    if (escape_size(at - 1) > 1 || escape_size(at - 2) > 2) return max_u32;
    const u32 own = escape_size(at);
    if (own == 0) return text[at];
    return own == 3 && text[at + 1] != '\r' ? digit_value(text[at + 1]) * 16 + digit_value(text[at + 2]) : max_u32;
  });
  return {room, size};
}

BALEEN_HD BALEEN_OUTLINE inline Bytes decode(ContentCoding coding, Bytes text, u8* room, Team team) {
  return coding == ContentCoding::base64 ? decode_base64(text, room, team) : decode_quoted_printable(text, room, team);
}

// Follows a coded text to find the last place from which it can be decoded anew.
class CodedCut {
 public:
  u32 place = 0;
  u32 decoded_size = 0;  // of the text before it

  BALEEN_HD explicit CodedCut(ContentCoding coding) : is_base64_{coding == ContentCoding::base64} {}

  BALEEN_HD BALEEN_OUTLINE void read(Bytes text) {
    for (const u8 byte : text) {
      ++read_;
      is_base64_ ? read_base64(byte) : read_quoted(byte);
      if (within_ != 0) continue;
      place = read_;
      decoded_size = decoded_;
    }
  }

 private:
  BALEEN_HD void read_base64(u8 byte) {
    if (base64_value(byte) >= 64 && byte != '=') return;
    decoded_ += within_ != 0 && byte != '=' ? 1 : 0;
    within_ = (within_ + 1) % 4;
  }

  BALEEN_HD void read_quoted(u8 byte) {
    const bool goes_on = within_ == 0 ? byte == '=' : within_ == 1 && byte != '\n';
    decoded_ += goes_on || (within_ != 0 && byte == '\n') ? 0 : 1;
    within_ = goes_on ? within_ + 1 : 0;
  }

  bool is_base64_;
  u32 read_ = 0;
  u32 decoded_ = 0;
  u32 within_ = 0;  // how much of a group of digits, or of an escape, has been read
};

}  // namespace baleen::mime
