#pragma once

#include "rules/keywords/keyword_table.hpp"

namespace baleen {

// Judges the value of a `requires`. Throws Unsupported if Baleen does not meet it, and Error if it is malformed.
void check_requirements(std::string_view value, const KeywordTable& keywords);

}  // namespace baleen
