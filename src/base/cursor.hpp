#pragma once

#include "base/team.hpp"

namespace baleen {

// A read past the end yields nothing and is remembered, so that checks can be grouped.
struct Cursor {
  Bytes rest;
  bool overrun = false;
  BALEEN_FILL_TO(u64);

  BALEEN_HD Bytes take(u32 count) {
    if (count > rest.size()) {
      overrun = true;
      rest = rest.from(rest.size());
      return {};
    }
    const Bytes head = rest.first(count);
    rest = rest.from(count);
    return head;
  }
  BALEEN_HD void skip(u32 count) { take(count); }

  BALEEN_HD u64 big_endian(u32 width) {
    u64 value = 0;
    for (const u8 byte : take(width)) value = value << 8 | byte;
    return value;
  }
  BALEEN_HD u64 little_endian(u32 width) {
    const Bytes bytes = take(width);
    u64 value = 0;
    for (u32 i = bytes.size(); i > 0; --i) value = value << 8 | bytes[i - 1];
    return value;
  }
  BALEEN_HD u8 byte() {
    const Bytes b = take(1);
    return b.empty() ? u8{0} : b[0];
  }
  BALEEN_HD u16 be16() {
    const Bytes b = take(2);
    return b.empty() ? u16{0} : static_cast<u16>(b[0] << 8 | b[1]);
  }
  BALEEN_HD u32 be32() {
    const Bytes b = take(4);
    return b.empty() ? 0 : u32{b[0]} << 24 | u32{b[1]} << 16 | u32{b[2]} << 8 | b[3];
  }
  BALEEN_HD u16 le16() {
    const Bytes b = take(2);
    return b.empty() ? u16{0} : static_cast<u16>(b[1] << 8 | b[0]);
  }
  BALEEN_HD u32 le32() {
    const Bytes b = take(4);
    return b.empty() ? 0 : u32{b[3]} << 24 | u32{b[2]} << 16 | u32{b[1]} << 8 | b[0];
  }

  // A run of bytes led by its big-endian length.
  BALEEN_HD Bytes sized(u32 length_width) { return take(static_cast<u32>(big_endian(length_width))); }
};

// Fills a buffer and drops what does not fit.
struct Writer {
  Span<u8> buffer;
  u32 size = 0;

  BALEEN_HD void put(u8 byte) {
    if (size < buffer.size()) buffer[size++] = byte;
  }
  // The bytes do not lie where they are put.
  BALEEN_HD void put(Bytes bytes) {
    const u32 count = lesser(bytes.size(), buffer.size() - size);
    Team{}.copy(buffer.data() + size, bytes.first(count));
    size += count;
  }
  BALEEN_HD void put_big_endian(u64 value, u32 width) {
    while (width-- > 0) put(static_cast<u8>(value >> 8 * width));
  }
  template <class Unsigned>
  BALEEN_HD void put_decimal(Unsigned value) {
    u8 digits[20];
    u32 count = 0;
    for (; count == 0 || value != 0; value /= 10) digits[count++] = static_cast<u8>('0' + value % 10);
    while (count > 0) put(digits[--count]);
  }
  BALEEN_HD Bytes written() const { return buffer.first(size); }
};

}  // namespace baleen
