#pragma once

#include "base/search.hpp"
#include "decode/packet.hpp"

namespace baleen {

// The labels hold a packet's lane above its index, and are sorted.
struct ListByLane {
  static constexpr const char* name = "deal";
  Span<const u64> labels;
  Span<const Packet> packets;
  Span<const Packet*> listed;

  BALEEN_HD void operator()(u32 i) const { listed[i] = &packets[static_cast<u32>(labels[i])]; }
};

struct FindLaneEnds {
  static constexpr const char* name = "deal";
  Span<const u64> labels;
  Span<u32> ends;

  BALEEN_HD void operator()(u32 lane) const {
    ends[lane] = partition_point(labels, [&](u64 label) { return label >> 32 <= lane; });
  }
};

}  // namespace baleen
