#pragma once

#include "base/types.hpp"

// A program is a Header, a pool of symbol sets, the code and perhaps a DFA, all in 32-bit words.
// A set is named by its offset in the program, an instruction by its offset in the code.
namespace baleen::regex {

constexpr u32 unbounded = max_u32;
constexpr u32 none = max_u32;

// A symbol is a byte or the end of the subject; a set has one bit for each.
constexpr u32 end_symbol = 256;
constexpr u32 set_words = 9;

enum class Starts : u32 { anywhere, at_line_start, at_offset };

struct Header {
  Starts starts;
  u32 min_length;
  u32 max_tail;      // No match begins further than this from the subject's end.
  u32 non_starters;  // The set of symbols at which no match begins.
  u32 leading_run;   // The Run that every attempt begins with, if a failed attempt may skip it; or none.
  u32 slot_count;
  u32 match_begin_slot;  // Where \K leaves its position; or none.
  u32 code;
  u32 dfa;  // Or none.
};

// It is followed by bytes: a row of `class_count` next states for each state.
struct Dfa {
  static constexpr u32 idle = 0;   // No attempt that began earlier is alive.
  static constexpr u32 maybe = 1;  // An attempt may have matched. Never left.
  static constexpr u32 end_class = 0;

  u32 initial;  // Idle, unless the pattern is anchored.
  u32 class_count;
  u8 class_of[256];
};

enum class Assertion : u8 {
  subject_start,
  search_start,
  line_start,
  subject_end,
  last_line_end,
  line_end,
  word_boundary,
  not_word_boundary,
};

// A slot is a pair of variables. Each instruction's first word holds its Op and, named here, one operand.
enum class Op : u8 {
  literal,     // Length. Followed by 16 bits for each byte: its value, and above that the bits to set before comparing.
  one_of,      // Set.
  greedy_run,  // Width. These three are a Run.
  lazy_run,
  possessive_run,
  fork,        // Preferred target. A Fork.
  jump,        // Target.
  assertion,   // Assertion.
  step_back,   // Distance.
  loop_reset,  // Slot: (iterations begun, where the last one began).
  loop_count,  // Slot.
  loop_test,   // Slot. A LoopTest.
  mark,        // Slot: (stack height, position).
  cut,         // Slot. Drops the choices made since the mark.
  cut_and_rewind,
  save_position,  // Slot.
  close_group,    // Slot: (begin, end). The next slot holds the position saved when the group opened.
  require_group,  // Slot.
  backreference,  // Slot.
  caseless_backreference,
  fail,
  match,
};

BALEEN_HD constexpr u32 encode(Op op, u32 operand = 0) { return static_cast<u32>(op) | operand << 8; }
BALEEN_HD constexpr Op op_of(u32 word) { return static_cast<Op>(word & 0xff); }
BALEEN_HD constexpr u32 operand_of(u32 word) { return word >> 8; }

// Repeats a unit of fixed width, such as \d or (?:%[0-9a-f]{2}), and needs one frame at most.
// It is followed by a set for each byte of the unit.
struct Run {
  u32 head;
  u32 min_bytes;
  u32 max_bytes;
  u32 follow;           // The set of symbols at which the rest of the pattern can match.
  u32 skippable;        // For a lazy run of width 1: the unit's set less `follow`.
  u32 memo_slot;        // (first, last) of the positions from which the run is known to fail; or none.
  u32 next_group_slot;  // For a run of width 1 that a back reference follows; or none.
};

// A way whose set lacks the next symbol is not tried, so most forks need no frame.
struct Fork {
  u32 head;
  u32 other;
  u32 preferred_set;
  u32 other_set;
};

// Jumps when the count leaves no choice, and else goes on to a Fork.
struct LoopTest {
  u32 head;
  u32 min;
  u32 max;
  u32 body;
  u32 exit;
};

template <class T>
constexpr u32 words_in = sizeof(T) / 4;

template <class T>
BALEEN_HD const T& view_as(const u32* words) {
  return *reinterpret_cast<const T*>(words);
}

// The pool opens with the set of all symbols.
constexpr u32 full_set = words_in<Header>;

}  // namespace baleen::regex
