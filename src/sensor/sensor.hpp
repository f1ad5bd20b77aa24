#pragma once

#include <condition_variable>

#include "cli/chain_run.hpp"
#include "cli/rule_loading.hpp"
#include "control/controls.hpp"
#include "engine/engine.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/logs.hpp"
#include "sensor/chores.hpp"

namespace baleen {

// Intrusion detection or a chain of modules on open ports, with all that an operator can change while it runs.
class Sensor final : public Controls {
 public:
  Sensor(const Command& command, const std::vector<Port>& ports, const Placement& placement, RuleSet rules,
         Descriptor tap);

  // From here on no frame is missed unless it is counted.
  void start();
  // Until it is shut down and has drained. False if an interface went or a dataset could not be saved. Throws Error.
  bool run();

  RunStats stats() const override;
  const RuleSet& rules() const override { return rules_->compiled; }
  void reload_rules() override;
  void reopen_logs() override;
  void edit_dataset(const std::string& name, const std::string& type, const std::string& value, bool add) override;
  void shut_down() override { intake_.stop(); }

 private:
  struct Rules {
    Rules(RuleSet rules, const Placement& placement)
        : compiled{std::move(rules)}, placed{compiled, placement.backend, placement.cards} {}

    RuleSet compiled;
    PlacedRules placed;
  };

  using Edits = std::map<std::string, DatasetEdits>;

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
  Engine engine_;
  Intake intake_;
  Chores chores_;
  std::chrono::steady_clock::time_point next_stats_;
  std::chrono::steady_clock::time_point next_look_at_ports_;
  std::string lost_port_;

  mutable std::mutex mutex_;
  std::condition_variable revised_;
  RunStats stats_;
  bool awaits_revision_ = false;
  bool has_ended_ = false;
};

}  // namespace baleen
