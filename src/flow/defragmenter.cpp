#include "flow/defragmenter.hpp"

#include <bit>

namespace baleen {

Defragmenter::Defragmenter(Backend backend, const FlowSettings& settings, Role role, u32 capacity, u64 store_size)
    : role_{role},
      unread_{backend, counter_count},
      timeout_{lesser(settings.fragment_timeout, longest_timeout)},
      table_{backend,
             capacity,
             {.fragments = true, .with_vlans = settings.vlan_in_key, .with_capture = settings.separates_captures}},
      records_{backend, capacity},
      store_{backend, capacity, store_size} {}

Span<const Packet* const> Defragmenter::add_datagrams(Workspace& work, Span<const Packet* const> packets,
                                                      const DecodeSettings& settings) {
  assembled_ = {};
  const List<u64> found = work.open_list<u64>(packets.size());
  work.for_each(packets.size(), FindFragments{packets, role_.in_tunnels, found});
  const Span<const u64> places = work.sort(work.close(found), 0, std::bit_width(packets.size()));
  if (places.empty()) return packets;

  const Span<const Packet*> fragments = work.allocate<const Packet*>(places.size());
  work.for_each(places.size(), PickPackets{packets, places, fragments});
  const Span<bool> overlaps = work.allocate<bool>(places.size());
  const Span<const CompletedDatagram> completed = assemble(work, fragments, overlaps);

  const Span<const Packet*> all = work.allocate<const Packet*>(packets.size() + completed.size());
  work.copy(static_cast<void*>(all.data()), static_cast<const void*>(packets.data()), packets.size() * sizeof(void*));
  work.for_each(places.size(), MarkOverlaps{overlaps, places, work.allocate<Packet>(places.size()), all});
  work.for_each(completed.size(), DecodeDatagrams{completed, places, settings, work.allocate<Packet>(completed.size()),
                                                  all, tally(work)});
  return all;
}

Span<const CompletedDatagram> Defragmenter::assemble(Workspace& work, Span<const Packet* const> fragments,
                                                     Span<bool> overlaps) try {
  const Groups groups = table_.group(work, fragments);
  assembled_ = groups.flows;
  tracked_ = work.allocate<TrackedDatagram>(groups.size());
  const List<CompletedDatagram> completed = work.open_list<CompletedDatagram>(fragments.size());
  const Assembly assembly = store_.open(work, groups.size());
  work.for_each(groups.size(), AssembleDatagrams{timeout_, groups, table_.deadlines(), records_.span(), assembly,
                                                 tracked_, completed, overlaps, tally(work)});
  store_.gather(work, assembly);
  store_.prepare_commit(work, table_.id_limit());
  return work.close(completed);
} catch (const StateFull&) {
  throw DatagramsFull{role_.in_tunnels};
}

void Defragmenter::commit(Workspace& work) {
  if (assembled_.empty()) return;
  work.for_each(assembled_.size(), CommitDatagrams{assembled_, tracked_, table_.deadlines(), records_.span()});
  store_.commit(work);
}

void Defragmenter::expire(Workspace& work, u32 cutoff) {
  work.for_each(table_.id_limit(), ExpireDatagrams{table_.deadlines(), store_.carries(), cutoff, tally(work)});
}

bool Defragmenter::evict(Workspace& work) {
  const u32 cutoff = table_.eviction_cutoff(work);
  // Lanes evict at different times, so each has to count its own.
  work.for_each(table_.id_limit(), ExpireDatagrams{table_.deadlines(), store_.carries(), cutoff, work.tally()});
  return cutoff != no_deadline;
}

}  // namespace baleen
