#pragma once

#include "base/image.hpp"
#include "exec/parallel.hpp"
#include "flow/flow_batch.hpp"
#include "match/regex/regex_search.hpp"

// What the device side of a keyword sees. Each is a plain struct, stored in the rule image, with a `match` function.
namespace baleen {

struct Range {
  u64 low = 0;
  u64 high = max_u64;
  u64 mask = max_u64;
  bool negated = false;

  BALEEN_HD bool contains(u64 value) const { return (low <= (value & mask) && (value & mask) <= high) != negated; }
};

constexpr u32 most_variables = 8;
constexpr u32 most_regex_frames = 16384;

// A constant, or what byte_extract or byte_math stored.
struct Number {
  static constexpr u8 constant = 0xff;

  i64 value = 0;
  u8 variable = constant;

  BALEEN_HD bool is_constant() const { return variable == constant; }
};

enum class Outcome : u8 {
  no,
  yes,
  yes_for_now,   // `resume` says where to look for another match, should a later test fail
  yes_for_good,  // no earlier keyword goes again
  hopeless,      // no other choice by an earlier keyword can help
};

// The state of one rule on one buffer.
struct BufferMatch {
  Image image;
  Bytes bytes;
  u32 base = 0;    // how much of the field lies before `bytes`
  u32 cursor = 0;  // just after the last match
  u32 resume = 0;  // 0 on a keyword's first try
  u64* variables = nullptr;
  Span<RegexFrame> frames;
  Team team;                                       // its members all run the rule, and share the long searches
  RegexOutcome regex_fault = RegexOutcome::match;  // `match` while there has been none
  bool call_is_big_endian = false;

  BALEEN_HD i64 operator[](Number number) const {
    return number.is_constant() ? number.value : static_cast<i64>(variables[number.variable]);
  }
  // Positions computed from a variable must not overflow.
  BALEEN_HD i64 distance(Number number) const { return static_cast<i32>((*this)[number]); }
};

// What a test that needs no buffer sees. Most ask only for the step.
struct StepMatch {
  Image image;
  const Step& step;
  const Endpoints& ends;
  bool to_server;

  BALEEN_HD operator const Step&() const { return step; }
};

struct Instruction {
  u32 operand_offset;
  u8 code;
};

template <class... Operations>
struct InstructionSet {
  template <class Operation>
  BALEEN_HD static constexpr u8 code_of() {
    static_assert((std::is_same_v<Operation, Operations> || ...));
    u8 code = 0;
    static_cast<void>(((std::is_same_v<Operation, Operations> || (++code, false)) || ...));
    return code;
  }

  template <class Operation>
  static Instruction store(const Operation& operation, ImageBuilder& image) {
    return {image.add(Span<const Operation>{&operation, 1}).offset, code_of<Operation>()};
  }

  template <class Result, class Subject>
  BALEEN_HD static Result run(Image image, Instruction instruction, Subject& subject) {
    Result result{};
    u8 code = 0;
    static_cast<void>(((instruction.code == code++ &&
                        (result = image[Ref<Operations>{instruction.operand_offset, 1}][0].match(subject), true)) ||
                       ...));
    return result;
  }
};

}  // namespace baleen
