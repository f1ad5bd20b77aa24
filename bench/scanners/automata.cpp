#include <algorithm>
#include <queue>

#include "base/error.hpp"
#include "scanners/stages.hpp"

namespace baleen::bench {
namespace {

struct Automaton {
  std::vector<u32> table = std::vector<u32>(256);
  std::vector<u32> signatures = {0};

  u32* row(u32 state) { return &table[size_t{state} * 256]; }
};

Automaton trie_of(const std::vector<Literal>& literals) {
  Automaton trie;
  for (u32 id = 0; id < literals.size(); ++id) {
    u32 state = 0;
    for (const u8 byte : bytes_of(literals[id].bytes)) {
      if (trie.row(state)[byte] == 0) {
        trie.row(state)[byte] = static_cast<u32>(trie.signatures.size());
        trie.signatures.push_back(0);
        trie.table.resize(trie.table.size() + 256);
      }
      state = trie.row(state)[byte];
    }
    trie.signatures[state] |= signature_bit(id);
    if (trie.table.size() > gib) throw Error("the literals are too many for a full table");
  }
  return trie;
}

// By breadth, so that the row of a state's longest proper suffix is always complete before the state's own.
Automaton automaton_of(const std::vector<Literal>& literals) {
  Automaton full = trie_of(literals);
  for (std::queue<std::pair<u32, u32>> queue{{{0, 0}}}; !queue.empty(); queue.pop()) {
    const auto [state, suffix] = queue.front();
    full.signatures[state] |= full.signatures[suffix];
    for (u32 byte = 0; byte < 256; ++byte) {
      const u32 inherited = state == 0 ? 0 : full.row(suffix)[byte];
      u32& next = full.row(state)[byte];
      if (next != 0) queue.emplace(next, inherited);
      if (next == 0) next = inherited;
    }
  }
  for (u32& next : full.table) next |= full.signatures[next] != 0 ? ends_literal : 0;
  for (u32 state = 0; state < full.signatures.size(); ++state)
    std::copy_n(full.row(state) + 'a', 26, full.row(state) + 'A');
  return full;
}

std::vector<u32> banded_table(const std::vector<u32>& full) {
  const size_t states = full.size() / 256;
  std::vector<u32> table{full.begin(), full.begin() + 256};
  table.resize(256 + 2 * states);
  for (size_t state = 0; state < states; ++state) {
    const u32* row = &full[state * 256];
    const auto is_as_root = [&](u32 byte) { return is_upper(byte) || row[byte] == full[byte]; };
    u32 first = 0;
    u32 end = 256;
    while (first < end && is_as_root(first)) ++first;
    while (first < end && is_as_root(end - 1)) --end;
    table[256 + 2 * state] = static_cast<u32>(table.size());
    table[256 + 2 * state + 1] = first << 16 | (end - first);
    table.insert(table.end(), row + first, row + end);
  }
  return table;
}

// The pieces of each 32 packets are interleaved, so that a warp's loads fall together.
Payloads transposed(const Payloads& plain) {
  constexpr u32 warp = 32;
  Payloads result;
  for (u32 first = 0; first < plain.packets.size(); first += warp) {
    const auto base = static_cast<u32>(result.pieces.size());
    for (u32 rank = 0; const PlacedPacket& packet : span_of(plain.packets).slice(first, warp)) {
      const u32 count = (packet.size - 1) / sizeof(Piece) + 1;
      result.pieces.resize(greater<size_t>(result.pieces.size(), base + count * warp));
      for (u32 i = 0; i < count; ++i) result.pieces[base + i * warp + rank] = plain.pieces[packet.first_piece + i];
      result.packets.push_back({base + rank++, packet.size, packet.number, warp});
    }
  }
  return result;
}

template <bool banded, bool by_texture>
u32 enter_table(Contest& contest, Executor& executor, const std::vector<u32>& words, Span<const u32> of_state) {
  const Uploaded table{executor, words};
  u64 texture = 0;
  if constexpr (by_texture && gpu::built) texture = make_texture(table.span());
  u32 wrong = 0;
  const auto enter = [&]<bool wide>(std::bool_constant<wide>, const std::string& traits, const Payloads& payloads) {
    const Uploaded pieces{executor, payloads.pieces};
    const Uploaded packets{executor, payloads.packets};
    const std::string name =
        std::string{"Aho-Corasick: "} + (banded ? "banded" : "full") + (by_texture ? ", texture" : "");
    wrong += contest.enter(name + traits, words.size() * sizeof(u32), executor, [&](Span<u32> signatures) {
      executor.for_each(signatures.size(),
                        ScanWithAutomaton<banded, by_texture, wide>{table.span(), texture, of_state, pieces.span(),
                                                                    packets.span(), signatures});
    });
  };
  Payloads payloads = contest.payloads();
  for (const std::string order : {"", ", by length"}) {
    if (!order.empty()) std::ranges::stable_sort(payloads.packets, {}, &PlacedPacket::size);
    enter(std::false_type{}, order, payloads);
    enter(std::true_type{}, order + ", 16-byte loads", payloads);
    enter(std::true_type{}, order + ", 16-byte loads, transposed", transposed(payloads));
  }
  return wrong;
}

}  // namespace

u32 enter_automata(Contest& contest, Backend backend) {
  const Automaton full = automaton_of(contest.literals());
  const std::vector<u32> banded = banded_table(full.table);
  Executor executor{backend};
  const Uploaded of_state{executor, full.signatures};
  u32 wrong = enter_table<false, false>(contest, executor, full.table, of_state.span());
  wrong += enter_table<true, false>(contest, executor, banded, of_state.span());
  if (backend != Backend::gpu) return wrong;
  wrong += enter_table<false, true>(contest, executor, full.table, of_state.span());
  return wrong + enter_table<true, true>(contest, executor, banded, of_state.span());
}

}  // namespace baleen::bench
