#include "match/resumable/writer.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace baleen::resumable {
namespace {

// Pads to a whole word, and gives the offset.
template <class Items>
u32 append_items(std::vector<u32>& words, const Items& items) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span{items});
  const size_t offset = words.size();
  words.resize(offset + (bytes.size() + 3) / 4);
  if (!bytes.empty()) std::memcpy(&words[offset], bytes.data(), bytes.size());
  return static_cast<u32>(offset);
}

// The states in which a match ends go last, so that one comparison finds them.
DfaEntry append_dfa(std::vector<u32>& words, const Dfa& dfa) {
  std::vector<u16> order(dfa.size()), new_number(dfa.size());
  std::iota(order.begin(), order.end(), u16{0});
  const auto matching = std::ranges::stable_partition(order, [&](u16 state) {
    return std::ranges::all_of(dfa.reports_of(state), [](Report report) { return report.needs_end != 0; });
  });
  for (u32 i = 0; i < dfa.size(); ++i) new_number[order[i]] = static_cast<u16>(i);

  std::vector<u16> next;
  std::vector<u32> offsets;
  next.reserve(dfa.next.size());
  for (const u16 state : order) {
    for (const u16 target : dfa.row(state)) next.push_back(new_number[target]);
    offsets.push_back(append_items(words, dfa.reports_of(state)));
  }
  offsets.push_back(static_cast<u32>(words.size()));

  const u32 tables = append_items(words, dfa.class_of);
  append_items(words, next);
  return {tables, dfa.class_count, static_cast<u32>(matching.begin() - order.begin()), append_items(words, offsets)};
}

NfaEntry append_nfa(std::vector<u32>& words, const Nfa& nfa, u32 first_cell) {
  Positions steps(nfa.width()), loops(nfa.width()), jumps(nfa.width());
  const u32 follows = static_cast<u32>(words.size());
  for (u32 from = 0; from < nfa.size(); ++from) {
    append_items(words, nfa.follows[from]);
    for (u32 to = 0; to < nfa.size(); ++to)
      if (has_position(nfa.follows[from], to)) add_position(to == from + 1 ? steps : to == from ? loops : jumps, from);
  }
  return {.pattern = nfa.pattern,
          .first_cell = first_cell,
          .width = nfa.width(),
          .restarts = append_items(words, nfa.restarts),
          .matching = append_items(words, nfa.matching),
          .matching_at_end = append_items(words, nfa.matching_at_end),
          .steps = append_items(words, steps),
          .loops = append_items(words, loops),
          .jumps = append_items(words, jumps),
          .follows = follows,
          .takers = append_items(words, nfa.takers())};
}

}  // namespace

std::vector<u32> write_image(std::span<const Dfa> dfas, std::span<const Nfa> nfas, u32 ignored_byte) {
  const Header header{static_cast<u32>(dfas.size()), static_cast<u32>(nfas.size()), ignored_byte};
  std::vector<u32> words(words_of<Header> + dfas.size() * words_of<DfaEntry> + nfas.size() * words_of<NfaEntry>);
  std::vector<u32> front;
  append_items(front, std::array{header});
  for (const Dfa& dfa : dfas) append_items(front, std::array{append_dfa(words, dfa)});
  u32 cell = header.dfa_count;
  for (const Nfa& nfa : nfas) {
    append_items(front, std::array{append_nfa(words, nfa, cell)});
    cell += cells_for(nfa);
  }
  std::ranges::copy(front, words.begin());
  return words;
}

}  // namespace baleen::resumable
