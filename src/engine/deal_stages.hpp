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

// Lists a stretch of two lists taken together, in capture order.
struct MergePackets {
  static constexpr const char* name = "deal: merge";
  Span<const Packet* const> one;
  Span<const Packet* const> other;
  u32 first;
  Span<const Packet*> merged;

  BALEEN_HD void operator()(u32 i) const {
    const u32 place = first + i;
    u32 low = place - lesser(place, other.size());  // of how many come before it from `one`
    for (u32 high = lesser(place, one.size()); low < high;) {
      const u32 middle = low + (high - low) / 2;
      if (one[middle]->number < other[place - middle - 1]->number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const bool from_one =
        place - low == other.size() || (low < one.size() && one[low]->number < other[place - low]->number);
    merged[i] = from_one ? one[low] : other[place - low];
  }
};

}  // namespace baleen
