#pragma once

#include "base/search.hpp"

// Where a data connection is to go (RFC 959, section 4.1.2, and RFC 2428).
namespace baleen::ftp {

struct DataAddress {
  u32 host = 0;  // 0 unless it is given, in IPv4
  u16 port = 0;  // 0 if it is malformed
};

// Takes the digits from the text's start. max_u32 if there are none, or they make more than `highest`.
BALEEN_HD inline u32 take_number(Bytes& text, u32 highest) {
  text = trim_front(text);
  u32 value = text.empty() || !is_digit(text[0]) ? max_u32 : 0;
  for (; !text.empty() && is_digit(text[0]); text = text.from(1)) {
    if (value != max_u32) value = value * 10 + digit_value(text[0]);
    if (value > highest) value = max_u32;
  }
  return value;
}

// Numbers of a byte each, with one mark between them. max_u64 if they are not all there.
BALEEN_HD inline u64 take_bytes(Bytes text, u32 count) {
  u64 value = 0;
  for (; count > 0; --count, text = text.from(1)) {
    const u32 byte = take_number(text, 0xff);
    if (byte == max_u32) return max_u64;
    value = value << 8 | byte;
  }
  return value;
}

// h1,h2,h3,h4,p1,p2, from the first digit on.
BALEEN_HD inline DataAddress read_plain_address(Bytes text) {
  while (!text.empty() && !is_digit(text[0])) text = text.from(1);
  const u64 value = take_bytes(text, 6);
  return value == max_u64 ? DataAddress{} : DataAddress{static_cast<u32>(value >> 16), static_cast<u16>(value)};
}

// |family|host|port|, with any mark for the bars.
BALEEN_HD inline DataAddress read_extended_address(Bytes text) {
  if (text.empty()) return {};
  const Bytes host = text.from(find_byte(text, text[0], 1) + 1);
  Bytes digits = host.from(find_byte(host, text[0]) + 1);
  const u32 port = take_number(digits, 0xffff);
  const u64 ipv4 = starts_with(text.from(1), literal<"1">()) ? take_bytes(host, 4) : max_u64;
  return {ipv4 == max_u64 ? 0 : static_cast<u32>(ipv4), port == max_u32 ? u16{0} : static_cast<u16>(port)};
}

}  // namespace baleen::ftp
