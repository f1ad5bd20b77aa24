#pragma once

#include <vector>

#include "match/regex/tree.hpp"

namespace baleen::regex {

// Builds a Dfa that says "maybe" no later than one symbol after the end of any match.
// It may also say so without a match: it widens large repeats and back references, ignores what lies behind, and gives
// "maybe" for each state beyond its cap. The result is empty where a DFA would not pay.
std::vector<u32> build_dfa(const Node& root, bool anchored);

}  // namespace baleen::regex
