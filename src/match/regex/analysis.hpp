#pragma once

#include "match/regex/tree.hpp"

// Facts about a resolved tree.
namespace baleen::regex {

// Fills in the summary of each node.
void summarize(Node& node);

bool uses_subject_start(const Node& node);
Starts where_matches_start(const Node& root);

// How far from the subject's end a match can begin. Needs the summaries.
u32 max_tail(const Node& root);

}  // namespace baleen::regex
