#pragma once

#include "output/output_settings.hpp"
#include "output/run_stats.hpp"

namespace baleen {

std::string eve_stats_line(const EveSettings& settings, const RunStats& stats);

}  // namespace baleen
