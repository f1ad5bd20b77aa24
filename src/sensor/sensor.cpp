#include "sensor/sensor.hpp"

#include <malloc.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/detection.hpp"
#include "rules/sets/dataset_file.hpp"

namespace baleen {
namespace {

OutputSettings live_output(OutputSettings output, const std::vector<Port>& ports) {
  for (EveSettings& eve : output.eve) {
    for (const Port& port : ports) eve.interfaces.push_back(port.is_interface ? port.name : "");
  }
  return output;
}

}  // namespace

void warn_of_move_to_cpu(const DeviceFault& fault) {
  console::warn(std::string{fault.what()} + "; the sensor goes on with the CPU");
}

Sensor::Sensor(const Command& command, const std::vector<Port>& ports, const Placement& placement, RuleSet rules,
               Descriptor tap)
    : command_{command},
      ports_{ports},
      placement_{placement},
      rules_{std::make_unique<Rules>(std::move(rules), placement)},
      logs_{live_output(command.settings.output, ports), facts_of(rules_->compiled), console::warn},
      detect_{*rules_->placed, detect_settings_of(command.settings), logs_},
      chain_{command.chain ? std::make_unique<ChainRun>(command, placement, detect_, std::move(tap)) : nullptr},
      module_{chain_ ? chain_->module() : detect_},
      plan_{make_live_plan(engine_settings_of(command, placement), placement, command.settings.live.is_inline(),
                           module_.bytes_per_flow())},
      engine_{std::make_unique<Engine>(engine_settings_of(command, placement), plan_, std::vector{&module_})},
      intake_{ports, command.settings.live, plan_},
      stats_{.first_time_us = wall_clock_us(), .rules = rules_->compiled.infos.size()} {
  console::describe_placement(placement, plan_);
}

void Sensor::start() {
  if (chain_) chain_->start();
  intake_.start();
}

bool Sensor::run() {
  const auto start = std::chrono::steady_clock::now();
  next_stats_ = start + std::chrono::seconds{command_.settings.sensor.stats_seconds};
  RunResult result;
  try {
    result = inspect();
  } catch (...) {
    stop_taking_requests();
    throw;
  }
  stop_taking_requests();
  if (chain_) chain_->outputs().flush();  // its events may share a pipe with the logs, which give up an open line
  logs_.finish(stats());
  if (chain_) chain_->outputs().finish();
  std::vector<std::string> faults = detect_.save_sets();
  if (!lost_port_.empty()) faults.push_back("the interface " + lost_port_ + " has gone");
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const RunStats totals = stats();
  console::summarise(chain_ ? chain_->relevant(totals.counts) : totals.counts, command_.detects() ? &rules() : nullptr,
                     totals.alerts, elapsed.count());
  const bool modules_succeeded = !chain_ || chain_->summarise();
  console::summarise_ports(totals.ports);
  if (command_.settings.engine.profile) console::show_profile(result.times, rules(), detect_.rule_costs());
  if (totals.lost_lines != 0) faults.push_back(std::to_string(totals.lost_lines) + " lines could not be logged");
  if (logs_.lost_files() != 0) faults.push_back(std::to_string(logs_.lost_files()) + " files could not be stored");
  for (const std::string& fault : faults) console::error(fault);
  return faults.empty() && modules_succeeded;
}

RunResult Sensor::inspect() {
  const Engine::Observer observer = std::bind_front(&Sensor::observe, this);
  try {
    return engine_->run(intake_, observer);
  } catch (const DeviceFault& fault) {
    move_to_cpu(fault);
  }
  return engine_->run(intake_, observer);
}

// The flows were on the card. Their connections go on without a handshake, which must neither hide nor end them.
void Sensor::move_to_cpu(const DeviceFault& fault) {
  warn_of_move_to_cpu(fault);
  const std::scoped_lock placing{placing_};
  engine_.reset();
  placement_ = on_cpu("the GPU has failed");
  Settings settings = command_.settings;
  settings.engine.fails_after = 0;
  settings.engine.flow.midstream = true;
  settings.prevention.drops_sessionless = false;

  std::unique_lock lock{mutex_};
  earlier_counts_ = stats_.counts;
  ++stats_.gpu_faults;
  Rules& rules = awaits_revision_ ? *next_rules_ : *rules_;
  lock.unlock();
  rules.place(placement_);
  detect_.start_anew(*rules.placed, detect_settings_of(settings));
  if (chain_) chain_->move_to_cpu();
  plan_ = make_live_plan(settings.engine, placement_, settings.live.is_inline(), module_.bytes_per_flow());
  engine_ = std::make_unique<Engine>(settings.engine, plan_, std::vector{&module_});
  intake_.resume(plan_);
  console::describe_placement(placement_, plan_);
  lock.lock();
  if (awaits_revision_) finish_revision();
}

void Sensor::finish_revision() {
  std::swap(rules_, next_rules_);
  stats_.rules = rules().infos.size();
  awaits_revision_ = false;
  revised_.notify_all();
}

void Sensor::stop_taking_requests() {
  chores_.do_all(true);
  const std::scoped_lock lock{mutex_};
  has_ended_ = true;
  revised_.notify_all();
}

void Sensor::observe(const RunResult& so_far, bool was_revised) {
  {
    const std::scoped_lock lock{mutex_};
    stats_.counts = earlier_counts_;
    stats_.counts += so_far.counts;
    stats_.alerts = detect_.alert_count();
    stats_.active_flows = so_far.load.flows;
    stats_.spare_flows = u64{plan_.flows} * plan_.lanes - so_far.load.flows;
    stats_.flow_bytes = so_far.load.flows * (FlowTracker::bytes_per_flow + module_.bytes_per_flow());
    stats_.stream_bytes = so_far.load.stream_bytes;
    if (was_revised) finish_revision();
  }
  chores_.do_all();
  const auto now = std::chrono::steady_clock::now();
  if (now >= next_look_at_ports_) {
    next_look_at_ports_ = now + std::chrono::seconds{1};
    stop_if_a_port_has_gone();
  }
  if (now >= next_stats_) {
    next_stats_ = std::max(now, next_stats_ + std::chrono::seconds{command_.settings.sensor.stats_seconds});
    logs_.write_stats(stats());
  }
}

// Without privileges it could not be opened again, so that is left to whoever restarts the sensor.
void Sensor::stop_if_a_port_has_gone() {
  const auto port = std::ranges::find_if(ports_, &Port::has_gone);
  if (port == ports_.end()) return;
  lost_port_ = port->name;
  intake_.stop();
}

RunStats Sensor::stats() const {
  const std::scoped_lock lock{mutex_};
  RunStats stats = stats_;
  stats.ports = intake_.counts();
  stats.last_time_us = wall_clock_us();
  stats.lost_lines = logs_.lost_lines();
  return stats;
}

// The configuration is read again too, for its variables and its list of files.
void Sensor::replace_rules(const Edits& edits) {
  if (!command_.detects()) throw Error("only detection's rules can be reloaded, and the chain has none");
  Command command = parse_command_line(command_.arguments);
  command.settings.notices.clear();
  command.settings.rules.sets.edits = edits;
  if (!edits.empty()) command.rule_cache.clear();
  LoadedRuleSet loaded = load_rules(command);
  review_rules(loaded, command);
  if (loaded.rules.infos.empty() && !rules().infos.empty()) throw Error("no rule could be loaded");
  std::unique_lock placing{placing_};
  next_rules_ = std::make_unique<Rules>(std::move(loaded.rules), placement_);
  RuleChange change = detect_.prepare_change(*next_rules_->placed);
  std::unique_lock lock{mutex_};
  awaits_revision_ = true;
  intake_.revise(&change);
  placing.unlock();
  revised_.wait(lock, [&] { return !awaits_revision_ || has_ended_; });
  if (awaits_revision_) throw Error("the sensor is shutting down");
  lock.unlock();
  next_rules_.reset();
  malloc_trim(0);  // or what the compiling threads have freed stays with them, and grows from reload to reload
}

void Sensor::reload_rules() try {
  replace_rules(edits_);
  const std::scoped_lock lock{mutex_};
  ++stats_.reloads;
  console::say("Rule reload complete");
} catch (const std::exception& error) {
  const std::scoped_lock lock{mutex_};
  ++stats_.failed_reloads;
  console::error(std::string{"the old rules stay in force: "} + error.what());
  throw;
}

void Sensor::reopen_logs() try {
  chores_.have_done([&] {
    if (chain_) chain_->outputs().reopen();
    logs_.reopen();
  });
} catch (const Error& error) {
  console::error(error.what());
  throw;
}

// The device's sets are part of the compiled rules, so a change to one of them is a reload.
void Sensor::edit_dataset(const std::string& name, const std::string& type, const std::string& value, bool add) {
  const auto known = rules().dataset_types.find(name);
  if (known == rules().dataset_types.end() || known->second != parse_dataset_type(type))
    throw Error("no rule uses a dataset named '" + name + "' of the type " + type);
  const std::string key = parse_dataset_key(value, known->second);
  bool is_on_host = false;
  chores_.have_done([&] { is_on_host = detect_.edit_set(name, key, add); });
  if (is_on_host) return;
  Edits edits = edits_;
  edits[name][key] = add;
  replace_rules(edits);
  edits_ = std::move(edits);
}

}  // namespace baleen
