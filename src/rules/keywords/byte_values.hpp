#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"
#include "rules/operation.hpp"

// byte_test, byte_jump, byte_extract and byte_math.
namespace baleen {

// Where a number lies in a buffer, and how it is written.
struct NumberFormat {
  Number offset;
  Number size;  // for text, 0 takes as many digits as there are
  u64 bitmask = 0;
  u8 base = 0;  // for text; 0 goes by the prefix, as C does
  bool relative = false;
  bool text = false;
  bool little_endian = false;
  bool has_order_of_call = false;  // that of DCERPC, whose calls each say which they use

  struct Reading {
    u64 value = 0;
    u32 end = 0;
    bool valid = false;
  };

  BALEEN_HD Reading read(const BufferMatch& buffer) const {
    const i64 start = (relative ? buffer.cursor : 0) + buffer.distance(offset);
    const i64 width = buffer.distance(size);
    if (start < 0 || width < 0 || width > (text ? 23 : 8) || start + width > buffer.bytes.size()) return {};
    Cursor in{buffer.bytes.slice(static_cast<u32>(start), text && width == 0 ? 23 : static_cast<u32>(width))};
    const u32 count = in.rest.size();
    const bool is_little = has_order_of_call ? !buffer.call_is_big_endian : little_endian;
    Reading reading =
        text ? read_text(in.rest) : Reading{is_little ? in.little_endian(count) : in.big_endian(count), count, true};
    reading.end += static_cast<u32>(start);
    if (bitmask != 0) reading.value = (reading.value & bitmask) / (bitmask & (~bitmask + 1));
    return reading;
  }

 private:
  BALEEN_HD Reading read_text(Bytes field) const {
    Bytes rest = trim_front(field);
    const bool negative = starts_with(rest, literal<"-">());
    if (negative || starts_with(rest, literal<"+">())) rest = rest.from(1);
    const bool marked_hex = starts_with_nocase(rest, literal<"0x">()) && rest.size() > 2 && digit_value(rest[2]) < 16;
    const u32 radix = base != 0 ? base : (marked_hex ? 16 : (starts_with(rest, literal<"0">()) ? 8 : 10));
    if (radix == 16 && marked_hex) rest = rest.from(2);
    Reading reading;
    for (; !rest.empty() && digit_value(rest[0]) < radix; rest = rest.from(1)) {
      if (reading.value > (max_u64 - digit_value(rest[0])) / radix) return {};
      reading = {reading.value * radix + digit_value(rest[0]), field.size() - rest.size() + 1, true};
    }
    if (negative) reading.value = ~reading.value + 1;
    return reading;
  }
};

struct ByteTest {
  enum class Comparison : u8 { equal, less, greater, at_most, at_least, bit_and, bit_xor };

  NumberFormat format;
  Number operand;
  Comparison comparison = Comparison::equal;
  bool negated = false;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const NumberFormat::Reading reading = format.read(buffer);
    return reading.valid && holds(reading.value, static_cast<u64>(buffer[operand])) != negated ? Outcome::yes
                                                                                               : Outcome::no;
  }

  BALEEN_HD bool holds(u64 a, u64 b) const {
    switch (comparison) {
      case Comparison::equal:
        return a == b;
      case Comparison::less:
        return a < b;
      case Comparison::greater:
        return a > b;
      case Comparison::at_most:
        return a <= b;
      case Comparison::at_least:
        return a >= b;
      case Comparison::bit_and:
        return (a & b) != 0;
      default:
        return a != b;
    }
  }
};

struct ByteJump {
  enum class Origin : u8 { after_number, beginning, end };

  NumberFormat format;
  u32 multiplier = 1;
  u32 alignment = 1;
  i32 post_offset = 0;
  Origin origin = Origin::after_number;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const NumberFormat::Reading reading = format.read(buffer);
    if (!reading.valid || reading.value > max_u32) return Outcome::no;
    const u32 from = origin == Origin::after_number ? reading.end : (origin == Origin::end ? buffer.bytes.size() : 0);
    const i64 target = i64{from} + static_cast<i64>(round_up<u64>(reading.value * multiplier, alignment)) + post_offset;
    if (target > buffer.bytes.size()) return Outcome::no;
    buffer.cursor = static_cast<u32>(greater<i64>(target, 0));
    return Outcome::yes;
  }
};

// byte_extract is the case that multiplies.
struct ByteMath {
  enum class Operator : u8 { add, subtract, multiply, divide, shift_left, shift_right };

  NumberFormat format;
  Number operand{1};
  Operator operation = Operator::multiply;
  u32 alignment = 1;
  u8 variable = 0;
  bool needs_cursor = false;  // byte_math may be relative only to a match, and byte_extract to a buffer's start too

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const NumberFormat::Reading reading = format.read(buffer);
    if (!reading.valid) return Outcome::no;
    buffer.variables[variable] = round_up<u64>(apply(reading.value, static_cast<u64>(buffer[operand])), alignment);
    buffer.cursor = reading.end;
    return Outcome::yes;
  }

  BALEEN_HD u64 apply(u64 a, u64 b) const {
    switch (operation) {
      case Operator::add:
        return a + b;
      case Operator::subtract:
        return a - b;
      case Operator::multiply:
        return a * b;
      case Operator::divide:
        return b == 0 ? 0 : a / b;
      case Operator::shift_left:
        return b < 64 ? a << b : 0;
      default:
        return b < 64 ? a >> b : 0;
    }
  }
};

}  // namespace baleen
