#pragma once

#include "modules/chain/chain.hpp"
#include "modules/chain/departures.hpp"
#include "modules/chain/grouping.hpp"
#include "modules/module.hpp"

namespace baleen::chain {

struct ChainSettings {
  Scheduling scheduling = Scheduling::automatic;
  DepartureNeeds needs;
  bool detection_drops = false;  // and does not only alert
  // From so many frames on, what follows detection runs beside it. By default only a GPU's large slices repay the
  // thread.
  std::optional<u32> least_frames_beside;
};

// What one lane's chain made of one batch.
struct LaneOutput {
  std::vector<Emitted> events;
  std::vector<DepartureBlock> departures;
  std::vector<u64> counts;
  std::any of_detection;
};

// Takes each slice through the positions in turn. The leading ones, which need no flows, run before those are tracked.
class ChainLane final : public ModuleLane {
 public:
  ChainLane(Chain& chain, const ChainSettings& settings, BlockPool& pool, Backend backend, u32 flow_capacity,
            std::unique_ptr<ModuleLane> detection);

  bool wants_tcp_audit() const override { return detection_ != nullptr && detection_->wants_tcp_audit(); }
  void admit(Workspace& work, Arrivals& arrivals) override;
  void inspect(Workspace& work, FlowBatch flows) override;
  void commit(Workspace& work, FlowBatch flows) override;
  std::any take_output() override;
  void revise(Executor& executor, const std::any& revision, u32 flow_limit) override;

 private:
  struct FlowMemories {
    Memory lasting;
    u8* updated = nullptr;
  };

  // All that lies in the workspace.
  struct Slice {
    DecodeSettings decoding;
    Span<Passage> passages;
    Span<const u64> numbers;  // of the frames
    Span<u64> counts;
    bool has_wrapped = false;
    RoutedFlows routed;
    std::vector<Span<Emitted>> events;
    std::vector<Span<TableWrite>> writes;
    DepartureBlock departures;

    Span<Passage> frames() const { return passages.first(numbers.size()); }
  };

  void keep_survivors(Workspace& work, Arrivals& arrivals);
  void link_flows(Workspace& work, FlowBatch flows);
  void run_rest(Workspace& work, u32 first_position);
  void detect_beside_rest(Workspace& work, const Link& link);
  void run_position(Workspace& work, std::span<const Link> links);
  void run_hooks(Workspace& work, std::span<const Link> links, Scheduling mode);
  void withhold_steps(Workspace& work, const Link& link);
  Turn turn_over_flows(const Link& link, const Effects& effects) const;

  Chain& chain_;
  const Layout& layout_;
  u32 card_;
  ChainSettings settings_;
  DepartureCourier courier_;
  Workspace beside_;
  std::unique_ptr<ModuleLane> detection_;
  std::vector<FlowMemories> memories_;  // by module
  std::vector<ModeChooser> choosers_;   // by position
  u32 leading_positions_ = 0;
  u64 writes_per_item_ = 2;
  Slice slice_;
  LaneOutput output_;
};

}  // namespace baleen::chain
