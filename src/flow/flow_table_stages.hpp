#pragma once

#include "base/search.hpp"
#include "flow/flow_table.hpp"

namespace baleen {

// Open addressing. An entry is empty, a flow's id plus one, or the claim of a packet whose key stands in for the flow
// that is yet to be made. A key is therefore never read while it is written, and nothing waits.
struct FlowIndex {
  static constexpr u32 empty = 0;
  static constexpr u32 claimed = 1U << 31;

  Span<u32> entries;  // a power of two, and at most three quarters full
  Span<FlowKey> keys;
  u64 seed;

  BALEEN_HD u32 home(const FlowKey& key) const { return static_cast<u32>(key.hash(seed)) & (entries.size() - 1); }
  BALEEN_HD u32 after(u32 slot) const { return (slot + 1) & (entries.size() - 1); }
};

struct ClaimSlots {
  static constexpr const char* name = "group: find";
  FlowIndex index;
  Keying keying;
  Span<const Packet* const> packets;
  Span<u32> slots;

  void warm(u32 i) const { prefetch(*packets[i]); }

  BALEEN_HD void operator()(u32 i) const {
    slots[i] = no_flow;
    if (!keying.takes(*packets[i])) return;
    const FlowKey key = keying.key(*packets[i]);
    for (u32 slot = index.home(key);; slot = index.after(slot)) {
      const u32 entry = compare_and_swap(&index.entries[slot], FlowIndex::empty, FlowIndex::claimed | i);
      const bool is_claim = (entry & FlowIndex::claimed) != 0;
      if (entry == FlowIndex::empty ||
          key == (is_claim ? keying.key(*packets[entry & ~FlowIndex::claimed]) : index.keys[entry - 1])) {
        slots[i] = slot;
        return;
      }
    }
  }
};

struct CreateFlows {
  static constexpr const char* name = "group: create";
  FlowIndex index;
  Keying keying;
  Span<const Packet* const> packets;
  Span<const u32> slots;
  Span<const FlowId> free_ids;
  FlowId first_unused;
  u64* created;

  BALEEN_HD void operator()(u32 i) const {
    if (slots[i] == no_flow || index.entries[slots[i]] != (FlowIndex::claimed | i)) return;
    const auto order = static_cast<u32>(fetch_add(created, 1));
    const u32 reusable = free_ids.size();
    const FlowId flow = order < reusable ? free_ids[reusable - 1 - order] : first_unused + order - reusable;
    if (flow >= index.keys.size()) return;
    index.keys[flow] = keying.key(*packets[i]);
    index.entries[slots[i]] = flow + 1;
  }
};

struct LabelPackets {
  static constexpr const char* name = "group: label";
  Span<const u32> entries;
  Span<const u32> slots;
  u32 flowless_label;
  Span<u64> labels;

  BALEEN_HD void operator()(u32 i) const {
    labels[i] = u64{slots[i] == no_flow ? flowless_label : entries[slots[i]] - 1} << 32 | i;
  }
};

struct MarkGroups {
  static constexpr const char* name = "group: mark";
  Span<const u64> labels;
  u32 flowless_label;
  Span<u32> heads;
  u32 shortest;  // that counts for the longest
  u64* longest;

  BALEEN_HD void operator()(u32 i) const {
    const u64 label = labels[i] >> 32;
    const auto is_own = [&](u64 other) { return other >> 32 == label; };
    heads[i] = i == 0 || !is_own(labels[i - 1]) || label == flowless_label ? 1 : 0;
    const Span<const u64> rest = labels.from(i);
    if (heads[i] != 0 && label != flowless_label && shortest <= rest.size() && is_own(rest[shortest - 1]))
      fetch_max(longest, partition_point(rest, is_own));
  }
};

struct ListGroups {
  static constexpr const char* name = "group: list";
  Span<const u64> labels;
  u32 flowless_label;
  Span<const u32> heads_so_far;
  Span<const Packet* const> packets;
  Span<const Packet*> sorted;
  Span<FlowId> flows;
  Span<u32> starts;

  BALEEN_HD void operator()(u32 i) const {
    sorted[i] = packets[static_cast<u32>(labels[i])];
    const u32 group = heads_so_far[i] - 1;
    if (i + 1 == labels.size()) starts[group + 1] = i + 1;
    if (i > 0 && heads_so_far[i - 1] > group) return;
    const auto label = static_cast<u32>(labels[i] >> 32);
    flows[group] = label == flowless_label ? no_flow : label;
    starts[group] = i;
  }
};

struct ListIdleFlows {
  static constexpr const char* name = "group: add due";
  Span<const FlowKey> keys;
  Span<const u32> deadlines;
  Due due;
  Span<const FlowId> busy;  // sorted
  List<FlowId> idle;
  Span<u32> ends;  // of the idle flows' groups
  u32 packet_count;

  BALEEN_HD void operator()(FlowId flow) const {
    if (deadlines[flow] == no_deadline || deadlines[flow] > due.cutoff) return;
    if (due.only_tcp && keys[flow].protocol != ip_protocol::tcp) return;
    const u32 place = partition_point(busy, [&](FlowId other) { return other < flow; });
    if (place < busy.size() && busy[place] == flow) return;
    FlowId* slot = idle.reserve(1);
    if (slot == nullptr) return;
    *slot = flow;
    ends[static_cast<u32>(slot - idle.room.data())] = packet_count;
  }
};

// Lists the flows whose deadline lies in a closed range.
struct FindByDeadline {
  static constexpr const char* name = "flows: find due";
  Span<const u32> deadlines;
  u32 earliest;
  u32 latest;
  List<FlowId> found;

  BALEEN_HD void operator()(FlowId flow) const {
    if (deadlines[flow] >= earliest && deadlines[flow] <= latest) found.push(flow);
  }
};

struct IndexLiveFlows {
  static constexpr const char* name = "flows: reindex";
  FlowIndex index;
  Span<const u32> deadlines;

  BALEEN_HD void operator()(FlowId flow) const {
    if (deadlines[flow] == no_deadline) return;
    u32 slot = index.home(index.keys[flow]);
    while (compare_and_swap(&index.entries[slot], FlowIndex::empty, flow + 1) != FlowIndex::empty)
      slot = index.after(slot);
  }
};

}  // namespace baleen
