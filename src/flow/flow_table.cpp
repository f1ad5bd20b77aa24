#include "flow/flow_table.hpp"

#include <bit>
#include <random>

#include "flow/flow_table_stages.hpp"

namespace baleen {
namespace {

u64 random_seed() {
  std::random_device source;
  return u64{source()} << 32 | source();
}

}  // namespace

FlowTable::FlowTable(Backend backend, u32 capacity, Keying keying)
    : keying_{keying},
      seed_{random_seed()},
      keys_{backend, capacity},
      deadlines_{backend, capacity},
      index_{backend, std::bit_ceil(2 * capacity)},
      free_ids_{backend, capacity} {}

Groups FlowTable::group(Workspace& work, Span<const Packet* const> packets) {
  const u32 count = packets.size();
  if (count == 0) return {};
  if (count > capacity() / 2) throw WorkspaceFull{};
  make_room(work, count);

  const FlowIndex index{index_.span().first(index_size_), keys_.span(), seed_};
  const Span<u32> slots = work.allocate<u32>(count);
  u64* created_on_device = work.allocate_zeroed<u64>(1).data();
  work.for_each(count, ClaimSlots{index, keying_, packets, slots});
  work.for_each(count, CreateFlows{index, keying_, packets, slots, free_ids_.span().first(free_count_), id_limit_,
                                   created_on_device});
  const auto created = static_cast<u32>(work.read(created_on_device));
  const u32 reused = lesser(created, free_count_);
  indexed_ += created;
  free_count_ -= reused;
  id_limit_ += created - reused;

  Span<u64> labels = work.allocate<u64>(count);
  work.for_each(count, LabelPackets{index.entries, slots, id_limit_, labels});
  labels = work.sort(labels, 32, 32 + std::bit_width(id_limit_));
  const Span<u32> heads = slots;
  work.for_each(count, MarkGroups{labels, id_limit_, heads});
  work.inclusive_sum(heads);
  const u32 groups = work.read(&heads.back());
  const ListGroups list{labels,
                        id_limit_,
                        heads,
                        packets,
                        work.allocate<const Packet*>(count),
                        work.allocate<FlowId>(groups),
                        work.allocate<u32>(groups + 1)};
  work.for_each(count, list);
  return {list.flows, list.starts, list.sorted, labels};
}

void FlowTable::make_room(Workspace& work, u32 incoming) {
  if (indexed_ + incoming <= lesser(capacity(), index_size_ / 2)) return;
  const List<FlowId> unused{free_ids_.span(), work.allocate_zeroed<u64>(1).data()};
  work.for_each(id_limit_, FindByDeadline{deadlines(), no_deadline, no_deadline, unused});
  free_count_ = static_cast<u32>(work.read(unused.count));
  indexed_ = id_limit_ - free_count_;

  index_size_ = lesser(std::bit_ceil(3 * (indexed_ + incoming)), index_.span().size());
  const FlowIndex index{index_.span().first(index_size_), keys_.span(), seed_};
  work.zero(index.entries);
  work.for_each(id_limit_, IndexLiveFlows{index, deadlines()});
  // The margin keeps a table that is nearly full from being rebuilt for every batch.
  if (indexed_ + incoming > capacity() - capacity() / 16) throw StateFull{indexed_, capacity()};
}

Groups FlowTable::due(Workspace& work, u32 cutoff, u32 limit) {
  const List<FlowId> found = work.open_list<FlowId>(lesser(limit, id_limit_));
  work.for_each(id_limit_, FindByDeadline{deadlines(), no_deadline + 1, cutoff, found});
  return {found.room.first(static_cast<u32>(work.read(found.count)))};
}

u64 FlowTable::count_due(Workspace& work, u32 cutoff) {
  const List<FlowId> found = work.open_list<FlowId>(0);
  work.for_each(id_limit_, FindByDeadline{deadlines(), no_deadline + 1, cutoff, found});
  return work.read(found.count);
}

u32 FlowTable::eviction_cutoff(Workspace& work) {
  const u64 wanted = (count_due(work, max_u32) + 7) / 8;
  u32 low = no_deadline;
  for (u32 high = max_u32; low < high;) {
    const u32 middle = low + (high - low) / 2;
    if (count_due(work, middle) >= wanted) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace baleen
