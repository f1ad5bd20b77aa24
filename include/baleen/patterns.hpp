#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/span.hpp"
#include "match/resumable/dfa_scan.hpp"
#include "match/resumable/nfa_scan.hpp"

// Finds literals and regexes in a stream that arrives in chunks. No byte is kept or read again later, and the matches
// are the same wherever the stream is cut.
namespace baleen {

// A regex has PCRE2's syntax, over bytes. ^ is the start of the stream, and $ its very end.
struct Pattern {
  std::string text;
  bool is_literal = false;
  bool caseless = false;  // For ASCII letters.
  bool dot_all = false;   // A dot matches LF too.
  std::string name{};     // What errors call it, in place of its index and text.
};

struct PatternOptions {
  bool ignores_nul = false;  // Matches as if the stream had no NUL bytes. Offsets still count them.

  // How far an automaton may grow where patterns multiply each other's states, up to 65,535. More gives fewer automata
  // to run for each byte, but larger tables and a slower compilation.
  u32 max_states = 16384;
};

// Gives the words of a PatternSet, which are flat and position independent. Throws Error, naming the pattern, if one
// is invalid or too large, matches the empty string, or holds a back reference, a look-around (also \b, \Z and the
// anchors of (?m)), an atomic group or a possessive repeat.
std::vector<u32> compile_patterns(std::span<const Pattern> patterns, const PatternOptions& options = {});

// Where one stream stands in one PatternSet. All zeros is the start of a stream.
struct PatternState {
  u16 cells[resumable::cell_count];
};

constexpr u32 no_pattern = max_u32;

// Owns nothing, and any number of threads may share it.
struct PatternSet {
  Span<const u32> words;

  // Calls on_match(pattern, end) once for each pattern and each place where a match of it ends. `end` is the offset in
  // the chunk just past the match. The calls for one pattern come in order, those for different patterns in any.
  template <class OnMatch>
  BALEEN_HD void scan(PatternState& state, Bytes chunk, OnMatch&& on_match) const {
    resumable::scan_dfas({words}, state.cells, chunk, on_match);
    resumable::scan_nfas({words}, state.cells, chunk, on_match);
  }

  // Calls on_match(pattern) for each pattern that matches here only if the stream ends here.
  template <class OnMatch>
  BALEEN_HD void at_end(const PatternState& state, OnMatch&& on_match) const {
    resumable::end_dfas({words}, state.cells, on_match);
    resumable::end_nfas({words}, state.cells, on_match);
  }

  // Scans the chunk, and gives the lowest pattern that matches in it or would if the stream ended with it; or
  // no_pattern. The stream may go on.
  BALEEN_HD u32 first_match(PatternState& state, Bytes chunk) const {
    u32 lowest = no_pattern;
    scan(state, chunk, [&](u32 pattern, u32) { lowest = lesser(lowest, pattern); });
    at_end(state, [&](u32 pattern) { lowest = lesser(lowest, pattern); });
    return lowest;
  }
};

static_assert(std::is_trivially_copyable_v<PatternSet> && std::is_trivially_copyable_v<PatternState>);
static_assert(sizeof(PatternState) == 128);

}  // namespace baleen
