#pragma once

#include <optional>

#include "match/regex/pattern_reader.hpp"
#include "match/regex/tree.hpp"

// The many spellings of a reference to a group. `groups_so_far` is the number of the group opened last.
namespace baleen::regex {

// After a backslash: reads a back reference or a call, if that is what follows.
std::optional<Node> read_reference_escape(PatternReader& in, u32 groups_so_far);

// After "(?": reads a back reference or a call through its ), if that is what follows.
std::optional<Node> read_reference_group(PatternReader& in, u32 groups_so_far);

// After "(?(": reads the group that a condition asks about, through its ).
Node read_group_condition(PatternReader& in, u32 groups_so_far);

}  // namespace baleen::regex
