#pragma once

#include <deque>
#include <numeric>

#include "framework/stopwatch.hpp"
#include "modules/module.hpp"

namespace baleen::bench {

// Stands in for a chain, and times the modules before the first that follows flows, with their regrouping. It waits
// for the device twice in a slice, where --profile would after each kernel, and so would tax a long row of choices.
class HookTimer final : public Module {
 public:
  explicit HookTimer(Module& chain) : chain_{chain} {}

  // Summed over the lanes, once they have ended.
  double seconds() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }

  u64 bytes_per_flow() const override { return chain_.bytes_per_flow(); }
  bool wants_flows() const override { return chain_.wants_flows(); }
  bool wants_flow_ends() const override { return chain_.wants_flow_ends(); }
  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override {
    return std::make_unique<TimedLane>(chain_.make_lane(backend, flow_capacity), seconds_.emplace_back());
  }
  void judge(std::span<std::any> outputs, Counts& counts, std::vector<Verdict>& verdicts) override {
    chain_.judge(outputs, counts, verdicts);
  }
  void report(std::span<std::any> outputs, Counts& counts) override { chain_.report(outputs, counts); }

 private:
  class TimedLane final : public ModuleLane {
   public:
    TimedLane(std::unique_ptr<ModuleLane> lane, double& seconds) : lane_{std::move(lane)}, seconds_{seconds} {}

    void admit(Workspace& work, Arrivals& arrivals) override {
      work.wait();
      seconds_ += seconds_for([&] {
        lane_->admit(work, arrivals);
        work.wait();
      });
    }
    void inspect(Workspace& work, FlowBatch flows) override { lane_->inspect(work, flows); }
    void commit(Workspace& work, FlowBatch flows) override { lane_->commit(work, flows); }
    std::any take_output() override { return lane_->take_output(); }

   private:
    std::unique_ptr<ModuleLane> lane_;
    double& seconds_;
  };

  Module& chain_;
  std::deque<double> seconds_;
};

}  // namespace baleen::bench
