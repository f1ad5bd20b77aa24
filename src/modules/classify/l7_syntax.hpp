#pragma once

#include <string_view>

#include "baleen/patterns.hpp"

namespace baleen {

// Gives the pattern that matches what l7-filter's kernel module does, in a stream without NULs. Throws Error.
Pattern translate_l7_pattern(std::string_view text);

}  // namespace baleen
