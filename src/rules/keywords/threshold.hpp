#pragma once

#include "rules/rule_info.hpp"

namespace baleen {

// Reads the value of `threshold`, or of `detection_filter`. Throws Error.
Threshold parse_threshold(std::string_view value, bool is_filter);

}  // namespace baleen
