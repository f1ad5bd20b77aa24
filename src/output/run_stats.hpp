#pragma once

#include <vector>

#include "base/counters.hpp"
#include "base/port_counts.hpp"
#include "capture/record.hpp"

namespace baleen {

struct RunStats {
  Counts counts;
  u64 alerts = 0;
  // For captures these are the packets' times, so that the logs do not depend on timing.
  u64 first_time_us = 0;
  u64 last_time_us = 0;

  // Of a live sensor.
  std::vector<PortCounts> ports;
  u64 active_flows = 0;
  u64 spare_flows = 0;
  u64 flow_bytes = 0;
  u64 stream_bytes = 0;
  u64 rules = 0;
  u64 reloads = 0;
  u64 failed_reloads = 0;
  u64 lost_lines = 0;
  u64 gpu_faults = 0;

  u64 uptime() const { return (last_time_us - lesser(first_time_us, last_time_us)) / microseconds_per_second; }

  PortCounts all_ports() const {
    PortCounts sum;
    for (const PortCounts& port : ports) sum += port;
    return sum;
  }
};

}  // namespace baleen
