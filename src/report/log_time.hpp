#pragma once

#include <optional>
#include <string_view>

#include "base/types.hpp"

namespace baleen {

struct LogTime {
  i64 seconds = 0;  // since 1970, in UTC
  u32 microseconds = 0;
  i32 zone_minutes = 0;  // east of UTC
};

// Reads 2026-03-01T12:00:00.123456+0100. The fraction may be left out, and the zone may be +01:00, Z, or none for UTC.
std::optional<LogTime> parse_log_time(std::string_view text);

}  // namespace baleen
