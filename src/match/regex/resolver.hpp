#pragma once

#include "match/regex/parser.hpp"

namespace baleen::regex {

// Gives the simplest tree that matches alike: names become numbers, calls are expanded, look-behinds know their width,
// and the only groups left are those that something refers to.
Node resolve(const ParsedPattern& parsed, u32 kept_group);

}  // namespace baleen::regex
