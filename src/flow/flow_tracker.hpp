#pragma once

#include "flow/stream_store.hpp"
#include "flow/track_stages.hpp"

namespace baleen {

// The flows of one lane. Tracking has no lasting effect until it is committed, so work that turns out not to fit can
// be dropped at any point before that, and done again in smaller parts.
class FlowTracker {
 public:
  static constexpr u64 bytes_per_flow =
      FlowTable::bytes_per_flow + sizeof(FlowRecord) + sizeof(TcpRecord) + 3 * sizeof(Carry);

  // With a `longest_run` of 0, one thread walks all of a flow's packets.
  FlowTracker(Backend backend, const FlowSettings& settings, u32 capacity, u64 store_size, u32 longest_run);

  u32 id_limit() const { return table_.id_limit(); }
  u64 count_live(Workspace& work) { return table_.count_due(work, max_u32); }
  u64 stored_bytes() const { return store_.used(); }

  // From now on every flow ends in a batch, which has a FlowEnd for it.
  void list_ends() { lists_ends_ = true; }

  void audit_tcp(bool wanted) { settings_.audits_tcp = wanted; }

  // It also ends some of the flows that are due by `cutoff`, so no packet from before that may follow.
  FlowBatch track(Workspace& work, Span<const Packet* const> packets, u32 cutoff = no_deadline);

  // Ends the flows other than TCP that are due by `cutoff`, for good, unless ends are listed.
  void expire_streamless(Workspace& work, u32 cutoff);
  // Ends at most `limit` of the flows that are due by `cutoff`.
  FlowBatch end_due(Workspace& work, u32 cutoff, u32 limit, EndReason reason);
  // Ends one of them for good, with its streams unread.
  void abandon_one_due(Workspace& work, u32 cutoff);
  // Makes some flows due before the next packet, and gives the cutoff for that, or no_deadline if none would make room.
  // It takes as many as are wanted, but from one to three eighths of all. If that is 0, it takes an eighth of the
  // bytes.
  u32 evict(Workspace& work, const Packet& next, u32 wanted);

  // After the modules have said what they keep. Only the first can throw.
  void prepare_commit(Workspace& work) {
    store_.prepare_commit(work, 2 * table_.id_limit(), table_.deadlines().first(table_.id_limit()));
  }
  void commit(Workspace& work);

 private:
  FlowBatch walk(Workspace& work, const Groups& groups, EndReason reason);
  u32 shortest_run() const { return lesser(16U, longest_run_); }
  u32 choose_run_length(const Groups& groups) const;
  FlowState state() const { return {table_.keys(), table_.deadlines(), records_.span(), tcp_records_.span()}; }

  FlowSettings settings_;
  u32 longest_run_;
  bool lists_ends_ = false;
  FlowTable table_;
  Buffer<FlowRecord> records_;
  Buffer<TcpRecord> tcp_records_;
  StreamStore store_;
  Span<const FlowId> walked_;
  Span<TrackedFlow> tracked_;
};

}  // namespace baleen
