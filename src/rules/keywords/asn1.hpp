#pragma once

#include "base/cursor.hpp"
#include "rules/operation.hpp"

namespace baleen {

// The header of a value in BER (X.690, section 8.1).
struct BerHeader {
  u8 identifier = 0;
  u32 size = 0;

  // A SEQUENCE or a SET. Suricata looks into nothing else.
  BALEEN_HD bool holds_values() const { return identifier == 0x30 || identifier == 0x31; }

  BALEEN_HD static BerHeader read(Cursor& in) {
    BerHeader header{in.byte()};
    for (bool goes_on = (header.identifier & 0x1f) == 0x1f; goes_on;) goes_on = in.byte() >= 0x80;
    const u32 first = in.byte();
    const u64 size = first <= 0x80 ? first % 0x80 : in.big_endian(first - 0x80 <= 8 ? first - 0x80 : max_u32);
    header.size = static_cast<u32>(lesser<u64>(size, max_u32));
    return header;
  }
};

// Looks for values that overflowed the buffers of ASN.1 libraries. As in Suricata, a value counts only if it is whole.
struct Asn1Check {
  i32 offset = 0;
  u32 longest = max_u32;
  bool relative = false;
  bool checks_bit_strings = false;
  bool checks_reals = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const i64 start = i64{relative ? buffer.cursor : 0} + offset;
    return start >= 0 && finds_fault(buffer.bytes.from(static_cast<u32>(start))) ? Outcome::yes : Outcome::no;
  }

 private:
  // The values inside another follow its header, so the walk needs no stack.
  BALEEN_HD BALEEN_OUTLINE bool finds_fault(Bytes bytes) const {
    constexpr u8 bit_string = 3;
    constexpr u8 real = 9;
    constexpr u32 longest_decimal = 256;
    constexpr u32 most_values = 1024;
    Cursor in{bytes};
    for (u32 i = 0; i < most_values && !in.rest.empty(); ++i) {
      const BerHeader header = BerHeader::read(in);
      if (in.overrun || header.size > in.rest.size()) return false;
      if (header.size > longest) return true;
      if (header.holds_values()) continue;
      const Bytes contents = in.take(header.size);
      if (contents.empty()) continue;
      if (checks_bit_strings && header.identifier == bit_string && contents[0] > 8 * contents.size()) return true;
      if (checks_reals && header.identifier == real && contents[0] < 0x40 && contents.size() > longest_decimal)
        return true;
    }
    return false;
  }
};

// Snort's ber_skip and ber_data: the cursor moves over a value of some type, or to its contents.
struct BerStep {
  static constexpr bool relative = true;
  u8 identifier = 0;
  bool enters = false;
  bool is_optional = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const u32 size = size_to_pass(buffer.bytes.from(buffer.cursor));
    if (size == max_u32) return Outcome::no;
    buffer.cursor += size;
    return Outcome::yes;
  }

 private:
  BALEEN_HD BALEEN_OUTLINE u32 size_to_pass(Bytes bytes) const {
    Cursor in{bytes};
    const BerHeader header = BerHeader::read(in);
    if (in.overrun) return max_u32;
    if (header.identifier != identifier) return is_optional ? 0 : max_u32;
    if (!enters) in.skip(header.size);
    return in.overrun ? max_u32 : bytes.size() - in.rest.size();
  }
};

}  // namespace baleen
