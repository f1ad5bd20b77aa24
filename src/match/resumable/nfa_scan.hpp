#pragma once

#include "match/resumable/layout.hpp"

// Runs the patterns whose DFA would be too large, with a bit for each position. A byte costs a pass over the bits,
// and another for each active position that jumps.
namespace baleen::resumable {

BALEEN_HD inline u32 lowest_position(u32 word) {
#ifdef __CUDA_ARCH__
  return __ffs(word) - 1;
#else
  return __builtin_ctz(word);
#endif
}

class NfaRunner {
 public:
  BALEEN_HD NfaRunner(Image image, u32 index, const u16* cells) : words_{image.words}, nfa_{image.nfa(index)} {
    const u16* own = cells + nfa_.first_cell;
    for (u32 i = 0; i < nfa_.width; ++i) active_[i] = (own[2 * i] | u32{own[2 * i + 1]} << 16) ^ flipped_bits(i);
  }

  BALEEN_HD void save(u16* cells) const {
    u16* own = cells + nfa_.first_cell;
    for (u32 i = 0; i < nfa_.width; ++i) {
      own[2 * i] = static_cast<u16>(active_[i] ^ flipped_bits(i));
      own[2 * i + 1] = static_cast<u16>(active_[i] >> 16);
    }
  }

  BALEEN_HD void step(u32 byte) {
    const u32 width = nfa_.width;
    u32 next[widest_nfa];
    for (u32 i = 0, carry = 0; i < width; ++i) {
      const u32 stepping = active_[i] & words_[nfa_.steps + i];
      next[i] = words_[nfa_.restarts + i] | stepping << 1 | carry | (active_[i] & words_[nfa_.loops + i]);
      carry = stepping >> 31;
    }
    for (u32 i = 0; i < width; ++i) {
      for (u32 jumping = active_[i] & words_[nfa_.jumps + i]; jumping != 0; jumping &= jumping - 1) {
        const u32 follow = nfa_.follows + (32 * i + lowest_position(jumping)) * width;
        for (u32 j = 0; j < width; ++j) next[j] |= words_[follow + j];
      }
    }
    for (u32 i = 0; i < width; ++i) active_[i] = next[i] & words_[nfa_.takers + byte * width + i];
  }

  BALEEN_HD bool is_dead() const {
    for (u32 i = 0; i < nfa_.width; ++i)
      if ((active_[i] | words_[nfa_.restarts + i]) != 0) return false;
    return true;
  }

  BALEEN_HD bool matches() const { return meets(nfa_.matching); }
  BALEEN_HD bool matches_only_at_end() const { return meets(nfa_.matching_at_end) && !matches(); }
  BALEEN_HD u32 pattern() const { return nfa_.pattern; }

 private:
  // Position 0 alone is active at the start, where the cells are all zeros.
  BALEEN_HD static u32 flipped_bits(u32 word_index) { return word_index == 0 ? 1 : 0; }

  BALEEN_HD bool meets(u32 set) const {
    for (u32 i = 0; i < nfa_.width; ++i)
      if ((active_[i] & words_[set + i]) != 0) return true;
    return false;
  }

  Span<const u32> words_;
  const NfaEntry& nfa_;
  u32 active_[widest_nfa];
};

template <class OnMatch>
BALEEN_HD void scan_nfas(Image image, u16* cells, Bytes chunk, OnMatch& on_match) {
  const Header header = image.header();
  for (u32 index = 0; index < header.nfa_count; ++index) {
    NfaRunner runner{image, index, cells};
    for (u32 i = 0; i < chunk.size() && !runner.is_dead(); ++i) {
      if (chunk[i] == header.ignored_byte) continue;
      runner.step(chunk[i]);
      if (runner.matches()) on_match(runner.pattern(), i + 1);
    }
    runner.save(cells);
  }
}

template <class OnMatch>
BALEEN_HD void end_nfas(Image image, const u16* cells, OnMatch& on_match) {
  for (u32 index = 0; index < image.header().nfa_count; ++index) {
    const NfaRunner runner{image, index, cells};
    if (runner.matches_only_at_end()) on_match(runner.pattern());
  }
}

}  // namespace baleen::resumable
