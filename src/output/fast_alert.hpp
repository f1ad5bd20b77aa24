#pragma once

#include <string>

#include "modules/detect/alert.hpp"

namespace baleen {

// Writes an alert as a line of fast.log.
void append_fast_alert(const Alert& alert, std::string& out);

}  // namespace baleen
