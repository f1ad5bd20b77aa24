#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "match/regex/regex_compiler.hpp"
#include "match/regex/tree.hpp"

namespace baleen::regex {

// Its names point into the pattern's text.
struct ParsedPattern {
  Node root;
  u32 group_count = 0;
  std::map<std::string_view, std::vector<u32>> groups_by_name;
};

// Accepts any bytes: the pattern's length and nesting are bounded.
ParsedPattern parse(std::string_view pattern, const RegexOptions& options);

}  // namespace baleen::regex
