#pragma once

#include <string>

#include "base/span.hpp"

namespace baleen::filter {

struct PathCount {
  u64 path;  // from protocol_path
  u64 packets;
  u64 bytes;
};

// A table with a row for each protocol, indented under the one that carries it, the busiest first. A path may repeat.
std::string hierarchy_text(Span<const PathCount> counts);

}  // namespace baleen::filter
