#pragma once

#include "base/counters.hpp"
#include "output/output_settings.hpp"

namespace baleen {

struct RunStats {
  Counts counts;
  u64 alerts = 0;
  u64 first_time_us = 0;
  u64 last_time_us = 0;
};

// The record for the end of a run. Its times are those of the packets, so that it does not depend on timing.
std::string eve_stats_line(const EveSettings& settings, const RunStats& stats);

}  // namespace baleen
