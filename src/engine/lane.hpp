#pragma once

#include "engine/batch.hpp"
#include "engine/plan.hpp"
#include "flow/defragmenter.hpp"
#include "flow/flow_tracker.hpp"
#include "modules/module.hpp"

namespace baleen {

// Owns a share of the flows and all their state, and takes no locks.
// Work is done in slices, each of which takes effect whole or not at all. One that does not fit is halved.
class Lane {
 public:
  Lane(const Plan& plan, const EngineSettings& settings, std::span<Module* const> modules);

  const StageTimes& times() const { return work_.times(); }

  LaneResult process(const Batch& batch, u32 index);

 private:
  static constexpr u32 largest_evicting_slice = 256;

  void process_packets(Span<const Packet* const> packets, bool validate_checksums);
  bool try_slice(Span<const Packet* const> packets, bool validate_checksums);
  void run_modules(FlowBatch flows);
  bool evict_flows(Span<const Packet* const> next);
  void end_flows(u32 cutoff);
  void end_streams(u32 cutoff);

  Workspace work_;
  Inbox inbox_;
  Defragmenter defragmenter_;
  FlowTracker flows_;
  std::vector<std::unique_ptr<ModuleLane>> modules_;
  u32 largest_slice_;
  u32 slice_limit_;
  u32 clock_ = 0;
  Counts counts_;
};

}  // namespace baleen
