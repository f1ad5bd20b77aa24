#pragma once

#include "cli/chain_run.hpp"
#include "cli/detection.hpp"
#include "cli/rule_loading.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/logs.hpp"

namespace baleen::bench {

// What `baleen` puts before its engine for a command over captures. Throws Error.
struct Prelude {
  Prelude(const Command& command, u64 input_size)
      : placement{choose_placement(command.settings.engine, input_size)},
        settings{engine_settings_of(command, placement)},
        loaded{load_rules(command)},
        logs{command.settings.output, facts_of(loaded.rules)},
        placed{loaded.rules, placement.backend, placement.cards},
        detect{placed, detect_settings_of(command.settings), logs} {
    review_rules(loaded, command);
    if (command.chain) chain.emplace(command, placement, detect, ChainRun::open_requested_tap(command));
  }

  Module& module() { return chain ? chain->module() : detect; }

  Placement placement;
  EngineSettings settings;
  LoadedRuleSet loaded;
  Logs logs;
  PlacedRules placed;
  DetectModule detect;
  std::optional<ChainRun> chain;
};

}  // namespace baleen::bench
