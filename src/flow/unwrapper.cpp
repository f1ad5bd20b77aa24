#include "flow/unwrapper.hpp"

#include "flow/unwrap_stages.hpp"

namespace baleen {

Unwrapper::Unwrapper(Backend backend, const FlowSettings& settings, u32 lane, u32 lanes, u32 datagrams, u64 store_size)
    : lane_{lane},
      lanes_{lanes},
      outside_{backend, settings, {.in_tunnels = false, .counts = lane == 0}, datagrams, store_size},
      inside_{backend, settings, {.in_tunnels = true, .counts = lane == 0}, datagrams, store_size} {}

Span<const Packet* const> Unwrapper::unwrap(Workspace& work, Span<const Packet* const> packets,
                                            const DecodeSettings& settings) {
  packets = open_tunnels(work, outside_.add_datagrams(work, packets, settings), settings, true);
  const Span<const Packet* const> rebuilt = inside_.add_datagrams(work, packets, settings);
  return rebuilt.data() == packets.data() ? packets : open_tunnels(work, rebuilt, settings, false);
}

Span<const Packet* const> Unwrapper::open_tunnels(Workspace& work, Span<const Packet* const> packets,
                                                  const DecodeSettings& settings, bool is_first_round) const {
  const Unwrapping unwrapping{settings, lane_, lanes_, is_first_round};
  const Span<u32> ends = work.allocate<u32>(packets.size());
  work.for_each(packets.size(), CountUnwrapped{unwrapping, packets, ends});
  work.inclusive_sum(ends);
  const u32 count = work.read(&ends.back());
  const Span<const Packet*> listed = work.allocate<const Packet*>(count);
  work.for_each(packets.size(),
                ListUnwrapped{unwrapping, packets, ends, work.allocate<Packet>(count), listed, work.tally()});
  return listed;
}

void Unwrapper::commit(Workspace& work) {
  outside_.commit(work);
  inside_.commit(work);
}

void Unwrapper::expire(Workspace& work, u32 cutoff) {
  outside_.expire(work, cutoff);
  inside_.expire(work, cutoff);
}

bool Unwrapper::evict(Workspace& work, const DatagramsFull& full) {
  return (full.in_tunnels ? inside_ : outside_).evict(work);
}

}  // namespace baleen
