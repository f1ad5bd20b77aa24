#pragma once

#include "rules/text_file.hpp"

namespace baleen::snort {

// Snort 3 lets a rule run over lines without backslashes, with # and /* */ comments between its options. This puts
// each such rule on one line. A line that begins with an action always starts a rule, so a broken one harms no other.
std::vector<TextLine> join_free_layout(std::vector<TextLine> lines);

}  // namespace baleen::snort
