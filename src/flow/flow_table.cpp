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

Groups FlowTable::group(Workspace& work, Span<const Packet* const> packets, Due due, u32 long_from) {
  const u32 count = packets.size();
  if (count == 0) return {};
  if (count > capacity() / 2) throw WorkspaceFull{};
  const Span<u32> slots = work.allocate<u32>(count);
  if (indexed_ + count > index_size_ / 2 && index_size_ < index_.span().size()) sweep(work, count);
  for (u32 fresh = 0; !try_indexing(work, packets, slots, fresh);) {
    sweep(work, count);
    // The margin keeps a table that is nearly full from being swept for every batch.
    const u32 usable = capacity() - capacity() / 16;
    if (indexed_ + fresh > usable) throw StateFull{indexed_, capacity(), indexed_ + fresh - usable};
  }

  Span<u64> labels = work.allocate<u64>(count);
  work.for_each(count, LabelPackets{index_.span(), slots, id_limit_, labels});
  labels = work.sort(labels, 32, 32 + std::bit_width(id_limit_));
  const Span<u32> heads = slots;
  const MarkGroups mark{labels, id_limit_, heads, long_from, work.allocate_zeroed<u64>(1).data()};
  work.for_each(count, mark);
  work.inclusive_sum(heads);
  const u32 groups = work.read(&heads.back());
  const auto longest = static_cast<u32>(work.read(mark.longest));
  const u32 most_idle = due.cutoff == no_deadline ? 0 : count;
  const Span<FlowId> flows = work.allocate<FlowId>(groups + most_idle);
  const Span<u32> starts = work.allocate<u32>(flows.size() + 1);
  const ListGroups list{labels, id_limit_, heads, packets, work.allocate<const Packet*>(count), flows, starts};
  work.for_each(count, list);
  if (most_idle == 0) return {flows, starts, list.sorted, labels, longest};

  const List<FlowId> idle{flows.from(groups), work.allocate_zeroed<u64>(1).data()};
  work.for_each(id_limit_,
                ListIdleFlows{keys(), deadlines(), due, flows.first(groups), idle, starts.from(groups + 1), count});
  const u32 all = groups + static_cast<u32>(lesser<u64>(work.read(idle.count), most_idle));
  return {flows.first(all), starts.first(all + 1), list.sorted, labels, longest};
}

// False, with the index spoilt, if there are too few ids for the `fresh` keys among the packets.
bool FlowTable::try_indexing(Workspace& work, Span<const Packet* const> packets, Span<u32> slots, u32& fresh) {
  const FlowIndex index{index_.span().first(index_size_), keys_.span(), seed_};
  u64* created = work.allocate_zeroed<u64>(1).data();
  work.for_each(packets.size(), ClaimSlots{index, keying_, packets, slots});
  work.for_each(packets.size(),
                CreateFlows{index, keying_, packets, slots, free_ids_.span().first(free_count_), id_limit_, created});
  fresh = static_cast<u32>(work.read(created));
  if (indexed_ + fresh > capacity()) {
    index_size_ = 0;
    return false;
  }
  const u32 reused = lesser(fresh, free_count_);
  indexed_ += fresh;
  free_count_ -= reused;
  id_limit_ += fresh - reused;
  return true;
}

void FlowTable::sweep(Workspace& work, u32 incoming) {
  const List<FlowId> unused{free_ids_.span(), work.allocate_zeroed<u64>(1).data()};
  work.for_each(id_limit_, FindByDeadline{deadlines(), no_deadline, no_deadline, unused});
  free_count_ = static_cast<u32>(work.read(unused.count));
  indexed_ = id_limit_ - free_count_;

  index_size_ = lesser(std::bit_ceil(3 * (indexed_ + incoming)), index_.span().size());
  const FlowIndex index{index_.span().first(index_size_), keys_.span(), seed_};
  work.zero(index.entries);
  work.for_each(id_limit_, IndexLiveFlows{index, deadlines()});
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
