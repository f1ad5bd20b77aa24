#pragma once

#include "match/resumable/dfa.hpp"

namespace baleen::resumable {

// Joins DFAs into few. A product grows past `max_states` only if it has no more states than its parts.
// Once there are more than `max_count`, it returns the rest unjoined.
std::vector<Dfa> pack(std::vector<Dfa> dfas, u32 max_states, u32 max_count);

}  // namespace baleen::resumable
