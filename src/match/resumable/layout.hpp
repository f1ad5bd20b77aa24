#pragma once

#include "base/span.hpp"

// An image is a Header, an entry for each DFA, an entry for each NFA, and their tables. Offsets count its words.
// A stream's state is an array of 16-bit cells: one for each DFA, and then the bits of each NFA.
namespace baleen::resumable {

constexpr u32 cell_count = 64;
constexpr u32 byte_count = 256;
constexpr u32 no_byte = byte_count;

struct Header {
  u32 dfa_count;
  u32 nfa_count;
  u32 ignored_byte;  // Or no_byte.
};

constexpr u32 start_state = 0;
constexpr u32 dead_state = 1;  // Never left, and nothing matches in it.
constexpr u32 most_states = 65535;

struct DfaEntry {
  u32 tables;  // A byte for the class of each byte, and then a row of 16-bit next states for each state.
  u32 class_count;
  u32 first_matching;  // In this state and those above it, a match has just ended.
  u32 report_offsets;  // Where each state's reports begin, and where the last one's end.
};

struct Report {
  u32 pattern : 31;
  u32 needs_end : 1;

  bool operator==(const Report&) const = default;
};

// The NFA of one pattern has a bit for each position. All but `pattern` and `first_cell` describe sets of positions.
struct NfaEntry {
  u32 pattern;
  u32 first_cell;
  u32 width;  // The words in a set.
  u32 restarts;
  u32 matching;
  u32 matching_at_end;
  u32 steps;    // Those followed by the next position, which one shift serves.
  u32 loops;    // Those followed by themselves.
  u32 jumps;    // Those followed by any other, which cost a pass over their set in `follows`.
  u32 follows;  // A set for each position.
  u32 takers;   // A set for each byte.
};

constexpr u32 widest_nfa = cell_count / 2;

template <class T>
constexpr u32 words_of = sizeof(T) / sizeof(u32);

struct Image {
  Span<const u32> words;

  template <class T>
  BALEEN_HD const T& at(u32 offset) const {
    return *reinterpret_cast<const T*>(&words[offset]);
  }
  BALEEN_HD const Header& header() const { return at<Header>(0); }
  BALEEN_HD const DfaEntry& dfa(u32 index) const { return at<DfaEntry>(words_of<Header> + index * words_of<DfaEntry>); }
  BALEEN_HD const NfaEntry& nfa(u32 index) const {
    return at<NfaEntry>(words_of<Header> + header().dfa_count * words_of<DfaEntry> + index * words_of<NfaEntry>);
  }
};

}  // namespace baleen::resumable
