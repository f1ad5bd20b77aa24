#pragma once

#include "match/regex/tree.hpp"

namespace baleen::regex {

// Rules often say "anything up to X" as (?:(?!X).)*, which costs a frame and many steps for each byte. This turns it
// into A*(?:(?!X)BA*)*, where B is the bytes at which X can begin and A the others. It needs the summaries, and tells
// whether it has left them out of date.
bool split_guarded_loops(Node& node);

}  // namespace baleen::regex
