#pragma once

#include "scanners/contest.hpp"

namespace baleen::bench {

// As the engine scans long texts: a team for each, and the filter in the crew's memory.
struct ScanWithGrams {
  static constexpr const char* name = "grams";
  static constexpr u32 packets_per_crew = 128;
  Image image;
  LiteralSet literals;
  Span<const Piece> pieces;
  Span<const PlacedPacket> packets;
  Span<u32> signatures;

  BALEEN_HD void operator()(u32 item, Crew crew) const {
    const u32* shared = crew.share(image[literals.filters]);
    const Span<const PlacedPacket> own = packets.slice(item * packets_per_crew, packets_per_crew);
    for (u32 i = crew.team_rank; i < own.size(); i += crew.team_count) {
      const Bytes text{reinterpret_cast<const u8*>(&pieces[own[i].first_piece]), own[i].size};
      u32 signature = 0;
      literals.scan(image, shared != nullptr ? shared : image[literals.filters].data(), {text}, 0, text.size(),
                    crew.team, [&](u32 literal) { signature |= signature_bit(literal); });
      if (signature != 0) fetch_or(&signatures[own[i].number], signature);
      crew.team.meet();
    }
  }
};

// A texture over words in the selected GPU's memory. It lasts as long as the program.
u64 make_texture(Span<const u32> words);

// A transition is the next state, with this bit if a literal ends there.
constexpr u32 ends_literal = 1U << 31;

// Aho-Corasick with a thread for each packet. A full table has 256 transitions for each state. A banded one starts
// with the root's row and two words for each state: where its band lies, and its first byte above its length. Outside
// its band, a state goes where the root does.
template <bool banded, bool by_texture, bool wide_loads>
struct ScanWithAutomaton {
  static constexpr const char* name = "automaton";
  Span<const u32> table;
  u64 texture;
  Span<const u32> signature_of_state;
  Span<const Piece> pieces;
  Span<const PlacedPacket> packets;
  Span<u32> signatures;

  BALEEN_HD void operator()(u32 i) const {
    const PlacedPacket packet = packets[i];
    u32 state = 0;
    u32 signature = 0;
    const auto take = [&](u8 byte) {
      const u32 transition = follow(state, byte);
      state = transition & ~ends_literal;
      if (transition != state) signature |= signature_of_state[state];
    };
    if constexpr (wide_loads) {
      for (u32 at = 0; at < packet.size; at += sizeof(Piece)) {
        const Piece piece = pieces[packet.first_piece + at / sizeof(Piece) * packet.stride];
        BALEEN_UNROLL
        for (u32 k = 0; k < sizeof(Piece); ++k) {
          if (at + k < packet.size) take(static_cast<u8>(piece.words[k / 4] >> k % 4 * 8));
        }
      }
    } else {
      for (const u8 byte : Bytes{reinterpret_cast<const u8*>(&pieces[packet.first_piece]), packet.size}) take(byte);
    }
    signatures[packet.number] = signature;
  }

  BALEEN_HD u32 follow(u32 state, u8 byte) const {
    if constexpr (!banded) return word(state * 256 + byte);
    const u32 bounds = word(256 + 2 * state + 1);
    const u32 place = to_lower(byte) - (bounds >> 16);
    return word(place < (bounds & 0xffff) ? word(256 + 2 * state) + place : byte);
  }

  BALEEN_HD u32 word(u32 index) const {
#ifdef __CUDA_ARCH__
    if constexpr (by_texture) return tex1Dfetch<u32>(texture, static_cast<int>(index));
#endif
    return table[index];
  }
};

}  // namespace baleen::bench
