#pragma once

#include <condition_variable>

#include "cli/chain_run.hpp"
#include "cli/rule_loading.hpp"
#include "control/controls.hpp"
#include "engine/engine.hpp"
#include "exec/device_fault.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/logs.hpp"
#include "sensor/chores.hpp"

namespace baleen {

void warn_of_move_to_cpu(const DeviceFault& fault);

// Intrusion detection or a chain of modules on open ports, with all that an operator can change while it runs.
class Sensor final : public Controls {
 public:
  Sensor(const Command& command, const std::vector<Port>& ports, const Placement& placement, RuleSet rules,
         Descriptor tap);

  // For a fault that kept it from starting on a GPU.
  void count_gpu_fault() { ++stats_.gpu_faults; }
  // From here on no frame is missed unless it is counted.
  void start();
  // Until it is shut down and has drained. False if an interface went, or if something could not be written. Throws
  // Error.
  bool run();

  RunStats stats() const override;
  const RuleSet& rules() const override { return rules_->compiled; }
  void reload_rules() override;
  void reopen_logs() override;
  void edit_dataset(const std::string& name, const std::string& type, const std::string& value, bool add) override;
  void shut_down() override { intake_.stop(); }

 private:
  struct Rules {
    Rules(RuleSet rules, const Placement& placement) : compiled{std::move(rules)} { place(placement); }

    void place(const Placement& placement) {
      placed = std::make_unique<PlacedRules>(compiled, placement.backend, placement.cards);
    }

    RuleSet compiled;
    std::unique_ptr<PlacedRules> placed;
  };

  using Edits = std::map<std::string, DatasetEdits>;

  RunResult inspect();
  void move_to_cpu(const DeviceFault& fault);
  void finish_revision();  // under the mutex
  void replace_rules(const Edits& edits);
  void observe(const RunResult& so_far, bool was_revised);
  void stop_if_a_port_has_gone();
  void stop_taking_requests();

  const Command& command_;
  const std::vector<Port>& ports_;
  Placement placement_;
  std::unique_ptr<Rules> rules_;
  std::unique_ptr<Rules> next_rules_;  // during a reload; the two change places when it is taken up
  Edits edits_;
  Logs logs_;
  DetectModule detect_;
  std::unique_ptr<ChainRun> chain_;
  Module& module_;
  Plan plan_;
  std::unique_ptr<Engine> engine_;
  Intake intake_;
  Chores chores_;
  std::chrono::steady_clock::time_point next_stats_;
  std::chrono::steady_clock::time_point next_look_at_ports_;
  std::string lost_port_;
  Counts earlier_counts_;  // of an engine that failed
  std::mutex placing_;     // held while rules are placed, or the back end changes

  mutable std::mutex mutex_;
  std::condition_variable revised_;
  RunStats stats_;
  bool awaits_revision_ = false;
  bool has_ended_ = false;
};

}  // namespace baleen
