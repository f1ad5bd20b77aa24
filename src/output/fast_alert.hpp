#pragma once

#include <string>

#include "modules/detect/log_entry.hpp"

namespace baleen {

// Writes an alert as a line of fast.log.
void append_fast_alert(const LogEntry& alert, std::string& out);

}  // namespace baleen
