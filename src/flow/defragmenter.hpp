#pragma once

#include "flow/defrag_stages.hpp"
#include "flow/flow_settings.hpp"
#include "flow/stream_store.hpp"

namespace baleen {

// There is no room for more fragments. Whoever catches this evicts some datagrams and tries again.
struct DatagramsFull : std::exception {
  explicit DatagramsFull(bool inside) : in_tunnels{inside} {}

  bool in_tunnels;

  const char* what() const noexcept override { return "the memory for fragments is too small"; }
};

// Rebuilds IP datagrams. As with FlowTracker, nothing lasts until it is committed.
class Defragmenter {
 public:
  static constexpr u64 bytes_per_datagram = FlowTable::bytes_per_flow + sizeof(DatagramRecord) + sizeof(Carry);

  struct Role {
    bool in_tunnels;  // it takes either the fragments that came through a tunnel, or the others
    bool counts;      // every lane rebuilds every datagram, so only one may count what goes wrong
  };

  Defragmenter(Backend backend, const FlowSettings& settings, Role role, u32 capacity, u64 store_size);

  // The packets, and among them the datagrams that they complete. It is the same list if it has no fragments.
  Span<const Packet* const> add_datagrams(Workspace& work, Span<const Packet* const> packets,
                                          const DecodeSettings& settings);
  void commit(Workspace& work);

  // Gives up the datagrams that are due by `cutoff`, for good.
  void expire(Workspace& work, u32 cutoff);
  // Gives up the oldest. False if there are none.
  bool evict(Workspace& work);

 private:
  Span<const CompletedDatagram> assemble(Workspace& work, Span<const Packet* const> fragments, Span<bool> overlaps);
  Tally tally(const Workspace& work) const { return role_.counts ? work.tally() : Tally{unread_.span().data()}; }

  Role role_;
  Buffer<u64> unread_;
  u32 timeout_;
  FlowTable table_;
  Buffer<DatagramRecord> records_;
  StreamStore store_;
  Span<const FlowId> assembled_;
  Span<TrackedDatagram> tracked_;
};

}  // namespace baleen
