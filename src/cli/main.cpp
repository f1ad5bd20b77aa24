#include <fmt/core.h>

#include <future>
#include <iostream>

#include "base/error.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/rule_loading.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/alert_logs.hpp"

namespace baleen {
namespace {

void warn_of_likely_silence(const RunResult& result) {
  const Counts& counts = result.counts;
  if (counts[Counter::capture_cut] != 0) console::warn("the capture ends in the middle of a record");
  if (result.gave_up_checksums) {
    console::warn(
        "over a tenth of the first 1000 packets had bad TCP checksums, so later ones were not checked; -k none checks "
        "none");
  }
}

void inspect(const Command& command) {
  const Settings& settings = command.settings;
  const CaptureFile capture{command.capture};
  capture.check_format();
  std::future<LoadedRuleSet> loading = std::async(std::launch::async, load_rules, std::cref(command));
  const Placement placement = choose_placement(settings.engine, capture.size());
  const LoadedRuleSet loaded = loading.get();
  review_rules(loaded, command);
  const RuleSet& rules = loaded.rules;
  AlertLogs logs{settings.output};
  const PlacedRules placed{rules, placement.backend, placement.cards};
  DetectModule detect{placed,
                      {settings.proto, settings.engine.flow, settings.prevention, logs.wants_frames(),
                       settings.packet_alert_max, settings.engine.profile},
                      logs};

  EngineSettings engine_settings = settings.engine;
  if (placement.backend == Backend::gpu) engine_settings.memory = command.gpu_memory;
  const Plan plan = make_plan(engine_settings, placement, capture.size(), detect.bytes_per_flow());
  console::describe_placement(placement, plan);
  Engine engine{engine_settings, plan, {&detect}};

  console::say("Engine started");
  const auto start = std::chrono::steady_clock::now();
  const RunResult result = engine.run(capture);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  console::summarise(result, rules, detect.alert_count(), elapsed.count());
  if (settings.engine.profile) console::show_profile(result.times, rules, detect.rule_costs());
  warn_of_likely_silence(result);
  if (result.fault) throw Error(fmt::format("cannot read the capture {}: {}", capture.name(), *result.fault));
}

void run(const Command& command) {
  if (command.kind == Command::Kind::inspect) return inspect(command);
  if (command.kind == Command::Kind::print_text) {
    std::cout << command.text;
    return;
  }
  review_rules(load_rules(command), command);
  console::say("The configuration and the rules were loaded");
}

}  // namespace
}  // namespace baleen

int main(int argc, char** argv) {
  try {
    baleen::run(baleen::parse_command_line({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    baleen::console::error(error.what());
    return 1;
  }
}
