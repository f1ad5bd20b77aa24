#pragma once

#include "exec/workspace.hpp"

namespace baleen {

struct FlowbitState {
  u64 first_packet = 0;  // of the flow that set them
  Span<const u32> words;
};

// The flowbits and flowints as they were before each match of a slice, for the logs. With no words, nothing is kept.
struct FlowbitHistory {
  u32 words = 0;
  Span<FlowbitState> states;  // one for each match
  u32* copies = nullptr;      // room for as many

  static FlowbitHistory make(Workspace& work, u32 matches, u32 words) {
    if (words == 0) return {};
    if (u64{matches} * words > max_u32) throw WorkspaceFull{};
    return {words, work.allocate<FlowbitState>(matches), work.allocate<u32>(matches * words).data()};
  }

  // Unless the bits have changed, the match before has the same.
  BALEEN_HD void note(u32 match, const FlowbitState& bits, bool changed) const {
    if (words == 0) return;
    u32* copy = copies + u64{match} * words;
    for (u32 i = 0; changed && i < words; ++i) copy[i] = bits.words[i];
    states[match] = changed ? FlowbitState{bits.first_packet, {copy, words}} : states[match - 1];
  }

  BALEEN_HD FlowbitState before(u32 match) const { return states[match]; }
};

}  // namespace baleen
