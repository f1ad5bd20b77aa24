#include "support/harness.hpp"

#include <algorithm>
#include <cstring>

#include "cli/detection.hpp"
#include "engine/engine.hpp"
#include "modules/detect/detect_module.hpp"
#include "support/logs_in_memory.hpp"

namespace baleen::test {
namespace {

class SliceCounter final : public Module {
 public:
  explicit SliceCounter(Inspection& seen) : seen_{seen} {}

  u64 bytes_per_flow() const override { return 0; }
  std::unique_ptr<ModuleLane> make_lane(Backend /*backend*/, u32 /*flow_capacity*/) override {
    return std::make_unique<CountingLane>();
  }
  void report(std::span<std::any> outputs, Counts& /*counts*/) override {
    for (const std::any& output : outputs) {
      seen_.slices += std::any_cast<const Totals&>(output).slices;
      seen_.steady_steps += std::any_cast<const Totals&>(output).steady_steps;
    }
  }

 private:
  struct Totals {
    u64 slices = 0;
    u64 steady_steps = 0;
  };

  struct CountingLane final : ModuleLane {
    Totals totals;

    void inspect(Workspace& /*work*/, FlowBatch /*flows*/) override {}
    void commit(Workspace& work, FlowBatch flows) override {
      ++totals.slices;
      std::vector<Span<const Step>> runs;
      work.download(flows.steady_runs, runs);
      for (const Span<const Step> run : runs) totals.steady_steps += run.size();
    }
    std::any take_output() override { return std::exchange(totals, {}); }
  };

  Inspection& seen_;
};

void add_word(std::string& text, const std::string& word) { text += (text.empty() ? "" : " ") + word; }

}  // namespace

Options::Options(Backend backend) {
  engine.backend = backend == Backend::gpu ? BackendChoice::gpu : BackendChoice::cpu;
  engine.memory = 128 * u64{mib};
  engine.gpus = {0};
  set_lanes(2);
}

void Options::make_inline() {
  prevention.is_on = proto.http.body_inline = engine.flow.guards_streams = true;
  engine.flow.release = Release::immediate;
}

u32 Inspection::count(u32 sid) const { return std::ranges::count(alerts, sid, &SeenAlert::sid); }

std::string Inspection::summary() const {
  std::string text;
  for (const SeenAlert& alert : alerts) {
    add_word(text, std::to_string(alert.sid) + '@' + (alert.packet == 0 ? "end" : std::to_string(alert.packet)));
    if (alert.blocked) text += '!';
  }
  return text;
}

std::string Inspection::skipped() const {
  std::string text;
  for (auto i = static_cast<u32>(first_skip_reason); i < counter_count; ++i) {
    if (counts.values[i] != 0)
      add_word(text, std::string{name_of(static_cast<Counter>(i))} + '=' + std::to_string(counts.values[i]));
  }
  return text;
}

Inspection inspect(const RuleSet& rules, const std::string& capture, const Options& options) {
  const Placement placement = choose_placement(options.engine);
  return inspect(PlacedRules{rules, placement.backend, placement.cards}, capture, options, facts_of(rules));
}

Inspection inspect(const PlacedRules& rules, const std::string& capture, const Options& options,
                   const RuleFacts& facts) {
  Inspection seen;
  LogsInMemory logs{options.output.eve.front(), facts, seen};
  DetectSettings detection = detect_settings_of(options);
  detection.writes_while_judging = true;
  DetectModule detect{rules, detection, logs};
  SliceCounter slices{seen};
  std::vector<Module*> modules = options.other_modules;
  modules.insert(modules.end(), {&detect, &slices});
  u64 bytes_per_flow = 0;
  for (const Module* module : modules) bytes_per_flow += module->bytes_per_flow();

  Placement placement = choose_placement(options.engine);
  placement.cards = options.engine.gpus;  // so that parcels also pass between seats on the CPU
  Plan plan = make_plan(options.engine, placement, capture.size(), bytes_per_flow);
  if (options.alter_plan) options.alter_plan(plan);
  const auto bytes = std::make_shared<BytesInMemory>(std::vector<u8>{capture.begin(), capture.end()});
  const RunResult result = Engine{options.engine, plan, modules}.run(
      {{{.name = "in memory", .bytes = bytes, .stored_size = capture.size()}}});
  detect.save_sets();
  seen.counts = result.counts;
  seen.gave_up_checksums = result.gave_up_checksums;
  if (!result.faults.empty()) seen.fault = result.faults.front();
  return seen;
}

RuleSet compile_all(const std::string& rules, const Options& options) {
  RuleSet compiled = compile_rules({{"test.rules", rules}}, options.rules);
  std::string refusals;
  for (const SkippedRule& skipped : compiled.skipped)
    refusals += "sid " + std::to_string(skipped.sid) + " is not loaded: " + skipped.cause + '\n';
  if (!refusals.empty()) throw Error(refusals);
  return compiled;
}

Inspection inspect(const std::string& rules, const std::string& capture, const Options& options) {
  return inspect(compile_all(rules, options), capture, options);
}

void log_everything(EveSettings& eve) {
  eve.flows = eve.netflows = eve.ethernet = eve.packet = true;
  eve.alert.payload = eve.alert.payload_length = eve.alert.http_body = true;
  eve.dns.emplace();
  eve.http = EveHttpSettings{true, true, true};
  eve.tls = EveTlsSettings::extended();
  eve.files = EveFileSettings{{"md5"}};
  for (const AppProtocol dialogue : dialogues()) eve.transactions[dialogue];
  eve.ja3 = true;
  eve.community_id_seed = 0;
}

std::string rule(u32 sid, const std::string& header, const std::string& keywords) {
  const bool is_whole = header.find('>') != std::string::npos;
  return header + (is_whole ? " (" : " any any -> any any (") + keywords + " sid:" + std::to_string(sid) + ";)\n";
}

const std::string& why_no_gpu() {
  static const Placement placement = choose_placement({});
  static const std::string reason = placement.backend == Backend::gpu ? "" : placement.detail;
  return reason;
}

}  // namespace baleen::test
