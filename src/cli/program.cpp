#include "baleen/program.hpp"

#include <future>
#include <iostream>

#include "base/error.hpp"
#include "cli/alert_diff.hpp"
#include "cli/chain_run.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/detection.hpp"
#include "cli/explanation.hpp"
#include "cli/rule_loading.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/logs.hpp"
#include "sensor/watch_links.hpp"

namespace baleen {
namespace {

void warn_of_likely_silence(const RunResult& result) {
  for (const std::string& name : result.cut_captures)
    console::warn("the capture " + name + " ends in the middle of a record");
  if (result.gave_up_checksums) {
    console::warn(
        "over a tenth of the first 1000 packets had bad TCP checksums, so later ones were not checked; -k none checks "
        "none");
  }
}

// False if a capture could not be read to its end, or a module counted a fault.
bool inspect(const Command& command) {
  const Settings& settings = command.settings;
  if (command.uses_standard_output()) console::leave_standard_output();
  const CaptureList captures = list_captures(command.capture);
  for (const std::string& notice : captures.notices) console::warn(notice);
  std::future<LoadedRuleSet> loading = std::async(std::launch::async, load_rules, std::cref(command));
  const Placement placement = choose_placement(settings.engine, captures.likely_size());
  const LoadedRuleSet loaded = loading.get();
  review_rules(loaded, command);
  const RuleSet& rules = loaded.rules;
  Logs logs{settings.output, facts_of(rules)};
  const PlacedRules placed{rules, placement.backend, placement.cards};
  const DetectSettings detection = detect_settings_of(settings);
  std::optional<Ladder> ladder;
  std::optional<ExplainModule> explainer;
  if (command.explained_sid != 0) {
    ladder = ladder_for(command.explained_sid, rules, settings.rules);
    DetectSettings alike = detection;  // it resumes dialogues from what detection keeps of them
    alike.provide(rules);
    explainer.emplace(command.explained_sid, *ladder, alike, logs);
  }
  DetectModule detect{placed, detection, explainer ? *explainer : static_cast<LogSink&>(logs)};
  std::optional<ChainRun> chain;
  if (command.chain)
    chain.emplace(command, placement, detect, ChainRun::open_requested_tap(command), ChainRun::shape_of(captures));
  std::vector<Module*> modules{chain ? &chain->module() : &detect};
  if (explainer) modules.push_back(&*explainer);

  const EngineSettings engine_settings = engine_settings_of(command, placement);
  const Plan plan = make_plan(engine_settings, placement, captures.likely_size(),
                              modules.front()->bytes_per_flow() + (explainer ? explainer->bytes_per_flow() : 0));
  console::describe_placement(placement, plan);
  Engine engine{engine_settings, plan, modules};

  keep_freed_memory();
  if (chain) chain->start();
  console::say("Engine started");
  const auto start = std::chrono::steady_clock::now();
  RunResult result = engine.run(captures);
  logs.finish({result.counts, detect.alert_count(), result.first_time_us, result.last_time_us});
  if (chain) chain->outputs().finish();
  std::ranges::move(detect.save_sets(), std::back_inserter(result.faults));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  console::summarise(chain ? chain->relevant(result.counts) : result.counts, command.detects() ? &rules : nullptr,
                     detect.alert_count(), elapsed.count());
  const bool modules_succeeded = !chain || chain->summarise();
  result.gave_up_checksums = result.gave_up_checksums && (!chain || command.chain->layout.reads_streams());
  if (settings.engine.profile) console::show_profile(result.times, rules, detect.rule_costs());
  if (ladder && explainer)
    explain(*ladder, explainer->take_attempts(), explainer->alerts_by_flow(), command.verbosity > 0);
  warn_of_likely_silence(result);
  if (result.had_finer_stamps && chain &&
      !(command.chain->outputs.leaving.empty() && command.chain->outputs.dump.empty()))
    console::warn("time stamps are cut to microseconds");
  if (logs.lost_lines() != 0)
    console::warn(std::to_string(logs.lost_lines()) +
                  " records were too long for a datagram and are not logged; unix_stream has no limit");
  for (const std::string& fault : result.faults) console::error(fault);
  return result.faults.empty() && modules_succeeded;
}

// It has the exit statuses of diff(1).
int compare_logs(const Command& command) try {
  if (command.logs.size() != 2) throw Error("diff takes two logs, not " + std::to_string(command.logs.size()));
  return compare_alerts(command.logs[0], command.logs[1], command.verbosity > 0) ? 0 : 1;
} catch (const Error& error) {
  console::error(error.what());
  return 2;
}

// False if some packets were not sent.
bool send_capture(const Command& command) {
  const CaptureList captures = list_captures(command.capture);
  for (const std::string& notice : captures.notices) console::warn(notice);
  const ReplayResult result = replay(captures, command.replay);
  console::summarise_replay(result);
  return result.unsent == 0;
}

int run(const Command& command) {
  if (command.kind == Command::Kind::inspect) return inspect(command) ? 0 : 1;
  if (command.kind == Command::Kind::watch_links) return watch_links(command) ? 0 : 1;
  if (command.kind == Command::Kind::replay) return send_capture(command) ? 0 : 1;
  if (command.kind == Command::Kind::compare_logs) return compare_logs(command);
  if (command.kind == Command::Kind::print_text) {
    std::cout << command.text;
  } else {
    review_rules(load_rules(command), command);
    if (command.chain)
      const chain::Chain tried{
          command.chain->layout, Backend::cpu, {0}, command.chain->options, command.chain->interfaces};
    console::say("The configuration and the rules were loaded");
  }
  return 0;
}

}  // namespace

int run_program(int argc, const char* const* argv) try {
  return run(parse_command_line({argv + 1, argv + argc}));
} catch (const std::exception& error) {
  console::error(error.what());
  return 1;
}

}  // namespace baleen
