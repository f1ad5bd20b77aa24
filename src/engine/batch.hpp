#pragma once

#include <any>
#include <vector>

#include "decode/packet.hpp"

namespace baleen {

// Decoded packets in the back end's memory, dealt out to the lanes.
struct Batch {
  std::vector<Span<const Packet* const>> packets_by_lane;
  u32 clock = 0;  // after its last packet
  bool validate_checksums = false;
  bool ends_input = false;
  Counts counts;
};

// What one lane made of one batch.
struct LaneResult {
  std::vector<std::any> module_outputs;
  Counts counts;
};

}  // namespace baleen
