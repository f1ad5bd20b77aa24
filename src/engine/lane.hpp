#pragma once

#include "engine/batch.hpp"
#include "engine/plan.hpp"
#include "flow/flow_tracker.hpp"
#include "flow/unwrapper.hpp"
#include "modules/module.hpp"

namespace baleen {

// Owns a share of the flows and all their state, and takes no locks.
// Work is done in slices, each of which takes effect whole or not at all. One that does not fit is halved.
class Lane {
 public:
  Lane(const Plan& plan, u32 index, const EngineSettings& settings, std::span<Module* const> modules);

  const StageTimes& times() const { return work_.times(); }

  LaneResult process(const Batch& batch);

 private:
  static constexpr u32 largest_evicting_slice = 256;

  // What a batch has for it.
  struct Dealt {
    Span<const Packet* const> own;
    Span<const Packet* const> wrapped;
    DecodeSettings decoding;

    u32 size() const { return own.size() + wrapped.size(); }
  };

  Dealt take_share(const Batch& batch);
  Span<const Packet* const> list(const Dealt& dealt, u32 first, u32 count);
  Packet read_packet(const Dealt& dealt, u32 index);
  void process_packets(const Dealt& dealt, u32 clock);
  bool try_slice(const Dealt& dealt, u32 first, u32 count, u32 cutoff);
  Arrivals admit(Arrivals arrivals);
  void run_modules(FlowBatch flows, bool ends_batch);
  void announce_end();
  bool evict_flows(const Dealt& dealt, u32 next, u32 wanted);
  void end_flows(u32 cutoff, EndReason reason);
  void end_streams(u32 cutoff, EndReason reason);

  u32 index_;
  u32 seat_;
  u32 lanes_;
  bool is_live_;
  bool tracks_flows_;
  Workspace work_;
  Inbox inbox_;
  Unwrapper unwrapper_;
  FlowTracker flows_;
  std::vector<std::unique_ptr<ModuleLane>> modules_;
  u32 largest_slice_;
  u32 slice_limit_;
  u32 clock_ = 0;
  std::function<void()> nears_end_;  // until it has been called
  std::vector<Verdict> unjudged_;
  Counts counts_;
  Load load_;
};

}  // namespace baleen
