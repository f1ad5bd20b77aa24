#pragma once

#include <vector>

#include "match/regex/tree.hpp"

namespace baleen::regex {

// Turns a resolved and summarized tree into a whole program.
std::vector<u32> generate_program(const Node& root, bool anchored, u32 kept_group);

}  // namespace baleen::regex
