#pragma once

#include "exec/workspace.hpp"
#include "flow/flow_key.hpp"

namespace baleen {

// Long-lived state has no room. Whoever catches this ends some flows and tries again.
struct StateFull : std::exception {
  StateFull(u64 used, u64 capacity, u32 flows = 0) : crowded{used > capacity / 4 * 3}, flows_too_many{flows} {}

  bool crowded;        // by what earlier work left, and not just by the work at hand
  u32 flows_too_many;  // 0 if it is their bytes that are too many

  const char* what() const noexcept override { return "the memory for flows is too small"; }
};

// An index into the arrays of per-flow state. Its value depends on timing, so it must never decide an alert.
using FlowId = u32;
constexpr FlowId no_flow = max_u32;

// A deadline is the second of packet time at which a flow has been idle too long. A flow that has none is not live.
constexpr u32 no_deadline = 0;
constexpr u32 longest_timeout = 0x0ffffff0;  // so that a deadline cannot wrap

// Packets by flow, each flow's in their order. A packet that has no flow is a group of its own.
struct Groups {
  Span<const FlowId> flows;
  Span<const u32> starts;  // one more than there are groups
  Span<const Packet* const> packets;
  Span<const u64> origins;  // the low half is where each packet was in the input
  u32 longest = 0;          // the most packets of one flow, or 0 if that is fewer than were asked about

  BALEEN_HD u32 size() const { return flows.size(); }
  BALEEN_HD Span<const Packet* const> packets_of(u32 group) const {
    return packets.empty() ? packets : packets.slice(starts[group], starts[group + 1] - starts[group]);
  }
};

struct Due {
  u32 cutoff = no_deadline;
  bool only_tcp = false;
};

// Gives each key a dense id. A new flow is not live until its owner sets a deadline, so grouping can be abandoned.
// Flows that are not live are swept out when room is needed, which changes no result.
class FlowTable {
 public:
  static constexpr u64 bytes_per_flow = sizeof(FlowKey) + 6 * sizeof(u32);

  FlowTable(Backend backend, u32 capacity, Keying keying);

  u32 capacity() const { return keys_.span().size(); }
  u32 id_limit() const { return id_limit_; }
  Span<const FlowKey> keys() const { return keys_.span(); }
  Span<u32> deadlines() const { return deadlines_.span(); }

  // Throws StateFull. Flows that are due and have no packet follow as empty groups, at most one for each packet.
  Groups group(Workspace& work, Span<const Packet* const> packets, Due due = {}, u32 long_from = max_u32);

  // At most `limit` live flows whose deadline is `cutoff` or earlier, as groups with no packets.
  Groups due(Workspace& work, u32 cutoff, u32 limit);
  u64 count_due(Workspace& work, u32 cutoff);

  // The earliest cutoff that makes an eighth of the live flows due; no_deadline if none is live.
  u32 eviction_cutoff(Workspace& work);

 private:
  bool try_indexing(Workspace& work, Span<const Packet* const> packets, Span<u32> slots, u32& fresh);
  void sweep(Workspace& work, u32 incoming);

  Keying keying_;
  u64 seed_;
  Buffer<FlowKey> keys_;
  Buffer<u32> deadlines_;
  Buffer<u32> index_;
  Buffer<FlowId> free_ids_;
  u32 index_size_ = 0;  // grows with the flows, so that a few stay in cache
  u32 indexed_ = 0;
  u32 free_count_ = 0;
  u32 id_limit_ = 0;
};

}  // namespace baleen
