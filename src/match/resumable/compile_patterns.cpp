#include <algorithm>

#include "baleen/patterns.hpp"
#include "base/error.hpp"
#include "match/regex/resolver.hpp"
#include "match/resumable/packing.hpp"
#include "match/resumable/writer.hpp"

namespace baleen {
namespace resumable {
namespace {

std::string describe(const Pattern& pattern, u32 index) {
  constexpr size_t longest_quote = 60;
  if (!pattern.name.empty()) return "pattern " + pattern.name;
  std::string quote = pattern.text.substr(0, longest_quote);
  std::ranges::replace_if(quote, [](char c) { return c < ' ' || c > '~'; }, '?');
  return "pattern " + std::to_string(index) + " (" + quote + (pattern.text.size() > longest_quote ? "...)" : ")");
}

regex::Node tree_of(const Pattern& pattern) {
  if (!pattern.is_literal) {
    const RegexOptions options{.caseless = pattern.caseless, .dot_all = pattern.dot_all, .dollar_end_only = true};
    return regex::resolve(regex::parse(pattern.text, options), 0);
  }
  regex::Node sequence;
  sequence.children.reserve(pattern.text.size());
  for (const u8 byte : bytes_of(pattern.text)) {
    const auto bytes = regex::SymbolSet::of(byte);
    sequence.children.push_back(regex::byte_node(pattern.caseless ? bytes.with_both_cases() : bytes));
  }
  return sequence;
}

struct Automata {
  std::vector<Dfa> dfas;
  std::vector<Nfa> nfas;
  u32 nfa_cells = 0;

  void add(const Pattern& pattern, u32 index, u32 max_states) {
    Nfa nfa = build_nfa(tree_of(pattern), index);
    const bool fits_as_nfa = nfa_cells + cells_for(nfa) < cell_count;  // One cell stays free for a DFA.
    if (std::optional<Dfa> dfa = determinize(nfa, fits_as_nfa ? max_states : most_states)) {
      dfas.push_back(pattern.is_literal ? std::move(*dfa) : minimized(std::move(*dfa)));
    } else if (fits_as_nfa) {
      nfa_cells += cells_for(nfa);
      nfas.push_back(std::move(nfa));
    } else {
      throw Error{
          "it is too large: its DFA has over 65535 states, and a stream's state has no room for a bit for "
          "each of its " +
          std::to_string(nfa.size() - 1) + " bytes; shorten its counted repeats"};
    }
  }
};

// Patterns that differ in their regard for case pack badly, so each kind is kept together.
Automata build_automata(std::span<const Pattern> patterns, u32 max_states) {
  Automata automata;
  for (const bool caseless : {false, true}) {
    for (u32 index = 0; index < patterns.size(); ++index) {
      if (patterns[index].caseless != caseless) continue;
      try {
        automata.add(patterns[index], index, max_states);
      } catch (const Unsupported& error) {
        throw Unsupported{describe(patterns[index], index) + ": " + error.what()};
      } catch (const Error& error) {
        throw Error{describe(patterns[index], index) + ": " + error.what()};
      }
    }
  }
  return automata;
}

}  // namespace
}  // namespace resumable

std::vector<u32> compile_patterns(std::span<const Pattern> patterns, const PatternOptions& options) {
  using namespace resumable;
  const u32 max_states = lesser(options.max_states, most_states);
  Automata automata = build_automata(patterns, max_states);
  const u32 room = cell_count - automata.nfa_cells;
  const std::vector<Dfa> dfas = pack(std::move(automata.dfas), max_states, room);
  if (dfas.size() > room) {
    const u32 index = dfas[room].reports.empty() ? 0 : dfas[room].reports.front().pattern;
    throw Error{describe(patterns[index], index) +
                ": the patterns are too many for a stream's state of 64 automata, and this is one "
                "that found no room; use fewer that hold .* or counted repeats"};
  }
  return write_image(dfas, automata.nfas, options.ignores_nul ? 0 : no_byte);
}

}  // namespace baleen
