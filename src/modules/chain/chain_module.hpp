#pragma once

#include "modules/chain/chain_lane.hpp"
#include "modules/chain/leavers.hpp"

namespace baleen::chain {

// Takes what a chain produces, in capture order, on the reporting thread.
class ChainSink {
 public:
  virtual ~ChainSink() = default;

  virtual void write_events(std::span<const Emitted* const> events, const Chain& chain) = 0;
  virtual void write_frames(const Leavers& frames, Counts& counts) = 0;
};

// Runs a chain as one of the engine's modules, with detection inside it if the layout has that.
class ChainModule final : public Module {
 public:
  ChainModule(Chain& chain, const ChainSettings& settings, Module* detection, ChainSink& sink)
      : chain_{chain}, settings_{settings}, detection_{detection}, sink_{sink} {}

  u64 bytes_per_flow() const override;
  bool wants_flows() const override { return chain_.layout().follows_flows(); }
  bool wants_flow_ends() const override;
  void reserve(const Unreported& most) override;
  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override;
  void revise(const std::any& revision) override;
  void judge(std::span<std::any> outputs, Counts& counts, std::vector<Verdict>& verdicts) override;
  void report(std::span<std::any> outputs, Counts& counts) override;

 private:
  void report_events(std::span<std::any> outputs);
  void call_back() const;

  Chain& chain_;
  ChainSettings settings_;
  Module* detection_;
  ChainSink& sink_;
  BlockPool pool_;
  // Of the batch.
  std::vector<std::any> detection_outputs_;
  Leavers leavers_;
  std::vector<const Emitted*> events_;
};

}  // namespace baleen::chain
