#pragma once

#include <vector>

#include "match/regex/tree.hpp"

namespace baleen::resumable {

// A bit for each position. All sets of one NFA have the same number of words.
using Positions = std::vector<u32>;

inline bool has_position(const Positions& set, u32 position) { return set[position / 32] >> position % 32 & 1; }
inline void add_position(Positions& set, u32 position) { set[position / 32] |= 1u << position % 32; }

// Glushkov's automaton: a position is a place in the pattern that takes a byte, and is active if it took the last one.
// Position 0 takes none, and is active at the start of the stream.
struct Nfa {
  u32 pattern = 0;
  std::vector<regex::SymbolSet> bytes;  // What each position takes.
  std::vector<Positions> follows;       // What may take the byte after each position's.
  Positions restarts;                   // What may take any byte. Empty if the pattern is anchored.
  Positions matching;
  Positions matching_at_end;

  u32 size() const { return static_cast<u32>(bytes.size()); }
  u32 width() const { return (size() + 31) / 32; }
  // For each byte in turn, the set of positions that take it.
  std::vector<u32> takers() const;
};

// Takes a resolved tree. Throws Error for what no such automaton can match.
Nfa build_nfa(const regex::Node& root, u32 pattern);

}  // namespace baleen::resumable
