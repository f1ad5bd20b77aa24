#pragma once

#include "match/resumable/dfa.hpp"

namespace baleen::resumable {

inline u32 cells_for(const Nfa& nfa) { return 2 * nfa.width(); }

// The automata must fit into cell_count cells.
std::vector<u32> write_image(std::span<const Dfa> dfas, std::span<const Nfa> nfas, u32 ignored_byte);

}  // namespace baleen::resumable
