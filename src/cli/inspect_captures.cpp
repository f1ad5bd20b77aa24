#include "cli/inspect_captures.hpp"

#include <fmt/core.h>

#include <fstream>
#include <future>
#include <sstream>

#include "cli/chain_run.hpp"
#include "cli/console.hpp"
#include "cli/detection.hpp"
#include "cli/explanation.hpp"
#include "cli/file_clashes.hpp"
#include "cli/progress_bar.hpp"
#include "cli/rule_loading.hpp"
#include "exec/device_fault.hpp"
#include "hunt/hunt.hpp"
#include "hunt/silence.hpp"
#include "modules/detect/detect_module.hpp"

namespace baleen {
namespace {

CaptureList find_captures(const Command& command) {
  const OutputSettings& output = command.settings.output;
  std::vector<std::filesystem::path> own = output.log_paths();
  own.push_back(output.folder / ShardJournal::name);
  if (command.goes_on_with_hunt()) own.push_back(command.hunt.evidence);
  if (output.file_store) own.push_back(output.folder / output.file_store->folder);
  CaptureList captures = list_captures(command.captures, own);
  for (const std::string& notice : captures.notices) console::warn(notice);
  if (std::error_code absent; exists(command.hunt.evidence, absent)) {
    for (const ListedCapture& capture : captures.captures) {
      if (equivalent(capture.path, command.hunt.evidence, absent)) refuse_input(command.hunt.evidence);
    }
  }
  // They are named again at the end, which may be hours away.
  if (!captures.faults.empty())
    console::warn(fmt::format("{} of the captures will be missing. The first: {}", captures.faults.size(),
                              captures.faults.front()));
  return captures;
}

void warn_of_rules_across_shards(const RuleSet& rules) {
  const auto crosses_pairs = [](const RuleInfo& rule) {
    const auto is_of_a_host = [](const SharedBit& bit) { return bit.is_test() && bit.track < SharedBit::Track::pair; };
    return !rule.set_accesses.empty() || !rule.rate_filters.empty() ||
           std::ranges::any_of(rule.shared_bits, is_of_a_host);
  };
  if (const auto count = std::ranges::count_if(rules.infos, crosses_pairs); count != 0) {
    console::warn(fmt::format(
        "{} rules test a host's bits or a dataset that changes, or have a rate_filter, and see only this shard's flows",
        count));
  }
}

void show_findings(const Command& command, Hunt& hunt, const Counts& counts) {
  constexpr size_t rows = 10;
  const auto show = [](const char* title, const std::vector<AlertTally::Row>& top) {
    if (!top.empty()) console::say(title);
    for (const AlertTally::Row& row : top) console::say(fmt::format("{:>14}  {}", row.alerts, row.name));
  };
  show("Top rules:", hunt.tally().top_rules(rows));
  show("Top hosts:", hunt.tally().top_hosts(rows));
  for (const std::string& cause : likely_causes_of_silence(hunt.captures(), command.settings, counts))
    console::say("Hint: " + cause);
}

void warn_of_losses(const Command& command, const RunResult& result) {
  const std::optional<ChainRequest>& chain = command.chain;
  for (const std::string& name : result.cut_captures)
    console::warn("the capture " + name + " ends in the middle of a record");
  if (result.gave_up_checksums && (!chain || chain->layout.reads_streams())) {
    console::warn(
        "over a tenth of the first 1000 packets had bad TCP checksums, so later ones were not checked; -k none checks "
        "none");
  }
  if (result.had_finer_stamps && chain && !(chain->outputs.leaving.empty() && chain->outputs.dump.empty()))
    console::warn("time stamps are cut to microseconds");
}

bool name_faults(const std::vector<std::string>& faults) {
  for (const std::string& fault : faults) console::error(fault);
  return faults.empty();
}

bool run_hunt(const Command& command, const RuleSet& rules, const Placement& placement, Hunt& hunt) {
  const Settings& settings = command.settings;
  const CaptureList& captures = hunt.captures();
  const PlacedRules placed{rules, placement.backend, placement.cards};
  DetectSettings detection = detect_settings_of(settings);
  detection.lists_candidates = command.hunt.shares_flows() || !command.hunt.evidence.empty();
  detection.writes_while_judging = true;
  std::optional<Ladder> ladder;
  std::optional<ExplainModule> explainer;
  if (command.explained_sid != 0) {
    ladder = ladder_for(command.explained_sid, rules, settings.rules);
    DetectSettings alike = detection;  // it resumes dialogues from what detection keeps of them
    alike.provide(rules);
    explainer.emplace(command.explained_sid, *ladder, alike, hunt);
  }
  DetectModule detect{placed, detection, explainer ? *explainer : static_cast<LogSink&>(hunt)};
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
  std::optional<ProgressBar> bar{std::in_place, captures, !command.uses_standard_output()};
  const auto observe = [&](const RunResult& so_far, bool /*was_revised*/) {
    hunt.end_batch(so_far, detect.alert_count());
    bar->show(so_far, detect.alert_count());
  };
  RunResult result = engine.run(captures, observe, &hunt.timeline());
  bar.reset();
  const u64 evidence_packets = hunt.finish(result, detect.alert_count(), [&] { return detect.stage_sets(); });
  if (chain) chain->outputs().finish();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  console::summarise(chain ? chain->relevant(result.counts) : result.counts, command.detects() ? &rules : nullptr,
                     detect.alert_count(), elapsed.count());
  const bool modules_succeeded = !chain || chain->summarise();
  if (command.detects() && !rules.infos.empty()) show_findings(command, hunt, result.counts);
  if (!command.hunt.evidence.empty())
    console::say(fmt::format("Evidence: {} packets in {}", evidence_packets, command.hunt.evidence.string()));
  if (settings.engine.profile) console::show_profile(result.times, rules, detect.rule_costs());
  if (ladder && explainer)
    explain(*ladder, explainer->take_attempts(), explainer->alerts_by_flow(), command.verbosity > 0);
  warn_of_losses(command, result);
  for (const std::string& place : hunt.settle_cuts())
    console::warn(
        "resuming cut records from a log that this hunt did not write again, such as another run's; they are in " +
        place);
  if (const u64 lost = hunt.lost_lines(); lost != 0) {
    result.faults.push_back(fmt::format(
        "{} records were too long for a datagram or a Kafka message, and are not logged; unix_stream has no limit",
        lost));
  }
  return name_faults(result.faults) && modules_succeeded;
}

// The sets that rules save are left out, since the hunt itself changes them.
std::string recipe_of(const Command& command, const LoadedRuleSet& loaded) {
  if (command.chain) return "";
  std::ostringstream text;
  text << BALEEN_VERSION << ' ' << loaded.text_hash << ' ' << command.recipe;
  for (const auto& [path, digest] : loaded.rules.data_files.digests) {
    if (std::ranges::count(loaded.rules.changing_sets, path, &ChangingSet::save_path) == 0) text << digest;
  }
  for (const auto& path : {command.settings.rules.threshold_file, command.settings.rules.classification_file}) {
    text << std::ifstream{path}.rdbuf();
    text.clear();
  }
  return text.str();
}

bool begin_hunt(const Command& command, const CaptureList& captures, const LoadedRuleSet& loaded,
                const Placement& placement) {
  Hunt hunt{command.hunt, command.settings, captures, loaded.rules, recipe_of(command, loaded)};
  const std::optional<Checkpoint>& resumed = hunt.resumed();
  if (resumed && resumed->is_finished) {
    console::say(fmt::format("This hunt had already finished, with {} alerts", resumed->stats.alerts));
    if (!command.hunt.evidence.empty() && !exists(command.hunt.evidence))
      throw Error("there is no " + command.hunt.evidence.string() +
                  "; to write it, run the hunt again into another folder");
    return name_faults(resumed->faults);
  }
  if (resumed && resumed->captures_done != 0) {
    console::say(fmt::format("Resuming after {} alerts, with {} captures left; the figures below are of those",
                             resumed->stats.alerts, hunt.captures().captures.size()));
  } else if (resumed) {
    console::say(
        "Resuming: the captures are read from their start to rebuild the flows, and only new events are written");
  } else if (hunt.passes_over_checkpoint()) {
    console::warn(
        "this hunt was interrupted in the same log folder; without --resume it starts again, and repeats what the logs "
        "have");
  }
  try {
    return run_hunt(command, loaded.rules, placement, hunt);
  } catch (const DeviceFault& fault) {
    if (!hunt.can_be_resumed()) throw;
    throw Error(std::string{fault.what()} + "; to go on, add --resume, and --backend cpu if the GPU stays unusable");
  }
}

}  // namespace

bool inspect_captures(const Command& command) {
  if (command.uses_standard_output()) console::leave_standard_output();
  const CaptureList captures = find_captures(command);
  std::future<LoadedRuleSet> loading = std::async(std::launch::async, load_rules, std::cref(command));
  const Placement placement = choose_placement(command.settings.engine, captures.likely_size());
  const LoadedRuleSet loaded = loading.get();
  review_rules(loaded, command);
  if (command.hunt.shares_flows()) warn_of_rules_across_shards(loaded.rules);
  try {
    return begin_hunt(command, captures, loaded, placement);
  } catch (const Hunt::Diverged&) {
    console::warn("the captures now give other events than before the interruption, so the logs are written anew");
    return begin_hunt(command, captures, loaded, placement);
  }
}

}  // namespace baleen
