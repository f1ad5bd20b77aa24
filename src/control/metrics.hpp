#pragma once

#include <string>

#include "output/run_stats.hpp"

namespace baleen {

// In Prometheus's text format, version 0.0.4.
std::string metrics_text(const RunStats& stats);

}  // namespace baleen
