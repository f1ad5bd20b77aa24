#pragma once

#include <any>
#include <vector>

#include "engine/parcel.hpp"

namespace baleen {

// One lane's packets: listed where they lie if the lane and the front have the same seat, and otherwise packed.
struct Share {
  Span<const Packet* const> packets;
  Parcel parcel;
};

// Decoded packets in the back end's memory, dealt out to the lanes.
struct Batch {
  std::vector<Share> shares;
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
