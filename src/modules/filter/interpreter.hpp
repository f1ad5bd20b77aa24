#pragma once

#include "base/cursor.hpp"

// Classic BPF, with the results of libpcap's own interpreter.
namespace baleen::filter {

struct Instruction {
  u16 code;
  u8 if_true;
  u8 if_false;
  u32 operand;

  BALEEN_HD static Instruction unpack(u64 word) {
    return {static_cast<u16>(word), static_cast<u8>(word >> 16), static_cast<u8>(word >> 24),
            static_cast<u32>(word >> 32)};
  }
  u64 packed() const { return code | u64{if_true} << 16 | u64{if_false} << 24 | u64{operand} << 32; }
};

class Interpreter {
 public:
  BALEEN_HD Interpreter(Bytes frame, u32 wire_size) : frame_{frame}, wire_size_{wire_size} {}

  // A read past the captured bytes or a division by zero leaves the frame, whatever the rest of the program says.
  BALEEN_HD bool takes(Span<const u64> program) {
    u32 scratch[scratch_size] = {};  // no member, so that a GPU keeps those in registers
    // Only `protochain` jumps back, once for each header of eight bytes or more, unless the headers lead it in a
    // circle.
    u32 turns_left = frame_.size();
    for (u32 next = 0; next < program.size() && !failed_;) {
      const Instruction step = Instruction::unpack(program[next++]);
      const u32 argument = (step.code & from_index) != 0 ? index_ : step.operand;
      switch (static_cast<Kind>(step.code & 7)) {
        case Kind::load:
          accumulator_ = load(step, scratch);
          break;
        case Kind::load_index:
          index_ = load(step, scratch);
          break;
        case Kind::store:
          scratch[step.operand % scratch_size] = accumulator_;
          break;
        case Kind::store_index:
          scratch[step.operand % scratch_size] = index_;
          break;
        case Kind::calculate:
          accumulator_ = calculate(static_cast<Operator>(step.code >> 4), argument);
          break;
        case Kind::jump: {
          const u32 target = next + distance(step, argument);
          if (target < next && turns_left-- == 0) return false;
          next = target;
          break;
        }
        case Kind::finish:
          return ((step.code & from_accumulator) != 0 ? accumulator_ : step.operand) != 0;
        case Kind::copy:
          accumulator_ = index_ = (step.code & to_accumulator) != 0 ? index_ : accumulator_;
          break;
      }
    }
    return false;
  }

 private:
  // The fields of an instruction's code.
  enum class Kind : u8 { load, load_index, store, store_index, calculate, jump, finish, copy };
  enum class Source : u8 { constant, frame, frame_after_index, scratch, wire_size, header_size };
  enum class Operator : u8 { add, subtract, multiply, divide, bit_or, bit_and, left, right, negate, modulo, bit_xor };
  enum class Condition : u8 { always, equal, above, at_least, shares_bits };
  static constexpr u16 from_index = 0x08;
  static constexpr u16 from_accumulator = 0x10;
  static constexpr u16 to_accumulator = 0x80;
  static constexpr u32 scratch_size = 16;

  BALEEN_HD u32 read(u64 offset, u32 width) {
    Cursor in{frame_.from(static_cast<u32>(lesser<u64>(offset, max_u32)))};
    const u32 value = width == 4 ? in.be32() : width == 2 ? in.be16() : in.byte();
    failed_ = in.overrun;
    return value;
  }

  BALEEN_HD u32 load(Instruction step, const u32* scratch) {
    const u32 width = 4U >> (step.code >> 3 & 3);
    switch (static_cast<Source>(step.code >> 5)) {
      case Source::constant:
        return step.operand;
      case Source::frame:
        return read(step.operand, width);
      case Source::frame_after_index:
        return read(u64{index_} + step.operand, width);
      case Source::scratch:
        return scratch[step.operand % scratch_size];
      case Source::wire_size:
        return wire_size_;
      case Source::header_size:
        return (read(step.operand, 1) & 0x0f) * 4;
    }
    return fail();
  }

  BALEEN_HD u32 calculate(Operator operation, u32 argument) {
    switch (operation) {
      case Operator::add:
        return accumulator_ + argument;
      case Operator::subtract:
        return accumulator_ - argument;
      case Operator::multiply:
        return accumulator_ * argument;
      case Operator::divide:
        return argument == 0 ? fail() : accumulator_ / argument;
      case Operator::modulo:
        return argument == 0 ? fail() : accumulator_ % argument;
      case Operator::bit_or:
        return accumulator_ | argument;
      case Operator::bit_and:
        return accumulator_ & argument;
      case Operator::bit_xor:
        return accumulator_ ^ argument;
      case Operator::left:
        return argument < 32 ? accumulator_ << argument : 0;
      case Operator::right:
        return argument < 32 ? accumulator_ >> argument : 0;
      case Operator::negate:
        return 0 - accumulator_;
    }
    return fail();
  }

  // A jump back is a distance that wraps around.
  BALEEN_HD u32 distance(Instruction step, u32 argument) {
    switch (static_cast<Condition>(step.code >> 4)) {
      case Condition::always:
        return step.operand;
      case Condition::equal:
        return accumulator_ == argument ? step.if_true : step.if_false;
      case Condition::above:
        return accumulator_ > argument ? step.if_true : step.if_false;
      case Condition::at_least:
        return accumulator_ >= argument ? step.if_true : step.if_false;
      case Condition::shares_bits:
        return (accumulator_ & argument) != 0 ? step.if_true : step.if_false;
    }
    return fail();
  }

  BALEEN_HD u32 fail() {
    failed_ = true;
    return 0;
  }

  Bytes frame_;
  u32 wire_size_;
  u32 accumulator_ = 0;
  u32 index_ = 0;
  bool failed_ = false;
};

}  // namespace baleen::filter
