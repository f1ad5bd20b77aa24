#pragma once

#include "capture/record.hpp"
#include "flow/flow_batch.hpp"
#include "rules/keywords/tag.hpp"

namespace baleen {

// How far the traffic of a flow or a host has come with some packet, by Tag::Metric.
struct TagPosition {
  u64 values[3] = {};

  BALEEN_HD static TagPosition of(u64 packets, u64 bytes, u64 time_us) {
    return {{packets, bytes, time_us / microseconds_per_second}};
  }
  BALEEN_HD static TagPosition of(const FlowTotals& flow, u64 time_us) {
    return of(u64{flow.packets[0]} + flow.packets[1], flow.bytes[0] + flow.bytes[1], time_us);
  }
};

// Up to where the tags of a flow or a host hold.
struct TagReach {
  u64 ends[3] = {};  // the first position that is not tagged

  // The packet that matched, which is at `position` and has `size` bytes, counts towards the tag.
  BALEEN_HD void extend(const Tag& tag, const TagPosition& position, u32 size) {
    const auto metric = static_cast<u32>(tag.metric);
    const u64 own = tag.metric == Tag::Metric::packets ? 1 : (tag.metric == Tag::Metric::bytes ? size : 0);
    const u64 before = position.values[metric] - lesser(own, position.values[metric]);
    ends[metric] = greater(ends[metric], before + tag.count + 1);
  }

  BALEEN_HD bool covers(const TagPosition& position) const {
    return position.values[0] < ends[0] || position.values[1] < ends[1] || position.values[2] < ends[2];
  }
};

}  // namespace baleen
