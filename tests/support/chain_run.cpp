#include "support/chain_run.hpp"

#include <sstream>

#include "cli/detection.hpp"
#include "engine/engine.hpp"
#include "modules/builtin_modules.hpp"
#include "modules/chain/chain_module.hpp"
#include "modules/detect/detect_module.hpp"
#include "output/module_event.hpp"
#include "support/logs_in_memory.hpp"

namespace baleen::test {
namespace {

class ChainInMemory final : public chain::ChainSink {
 public:
  explicit ChainInMemory(ChainOutcome& outcome) : outcome_{outcome} {}

  void write_events(std::span<const chain::Emitted* const> events, const chain::Chain& chain) override {
    JsonWriter out;
    for (const chain::Emitted* event : events) append_module_event(*event, chain, out);
    outcome_.events += out.written();
  }

  void write_frames(const chain::Leavers& frames, Counts& /*counts*/) override {
    frames.for_each_with(chain::mark::dumped,
                         [&](const chain::Leaver& frame) { outcome_.dumped.push_back(frame.number); });
    for (size_t part = 0; part < frames.parts(); ++part) {
      for (const chain::Leaver& frame : frames.part(part)) {
        if (frame.leaves())
          outcome_.leaving.frames.push_back({std::string{text_of(frame.frame())}, frame.as_captured().time_us});
      }
    }
  }

 private:
  ChainOutcome& outcome_;
};

std::string value_in(const std::string& line, const std::string& lead, const std::string& fallback) {
  const size_t start = line.find(lead);
  if (start == std::string::npos) return fallback;
  const std::string rest = line.substr(start + lead.size());
  return rest.substr(0, rest.find_first_of(",\""));
}

}  // namespace

std::vector<std::string> frames_of(const Traffic& traffic) {
  std::vector<std::string> frames;
  for (const TimedFrame& frame : traffic.frames) frames.push_back(frame.bytes);
  return frames;
}

std::vector<std::string> ChainOutcome::frames() const { return frames_of(leaving); }

std::string ChainOutcome::notes() const {
  std::string notes;
  std::istringstream lines{events};
  for (std::string line; std::getline(lines, line);)
    notes +=
        (notes.empty() ? "" : " ") + value_in(line, "\"pcap_cnt\":", "end") + ':' + value_in(line, "\"note\":\"", "");
  return notes;
}

ChainOutcome run_chain(const ChainTrial& trial, const Traffic& traffic, Options options,
                       std::vector<chain::ModuleKind> kinds) {
  const std::vector<chain::ModuleKind> built_in = builtin_modules();
  kinds.insert(kinds.begin(), built_in.begin(), built_in.end());
  const chain::Layout layout{trial.layout, kinds};
  options.engine.flow = layout.suited(options.engine.flow);
  options.engine.decodes_by_layer = trial.scheduling == Scheduling::layers;
  Placement placement = choose_placement(options.engine);
  placement.cards = options.engine.gpus;

  ChainOutcome outcome;
  const RuleSet rules = compile_all(trial.rules, options);
  const PlacedRules placed{rules, placement.backend, {0}};
  LogsInMemory logs{options.output.eve.front(), facts_of(rules), outcome.detected};
  DetectModule detect{placed, detect_settings_of(options), logs};
  chain::Chain chain{layout, placement.backend, placement.cards, trial.options};
  ChainInMemory sink{outcome};
  chain::ChainModule module{chain,
                            {trial.scheduling, {.leaving = true}, options.prevention.is_on, trial.least_frames_beside},
                            layout.detects() ? &detect : nullptr,
                            sink};
  const std::string capture = pcap(traffic);
  Plan plan = make_plan(options.engine, placement, capture.size(), module.bytes_per_flow());
  if (options.alter_plan) options.alter_plan(plan);
  const auto bytes = std::make_shared<BytesInMemory>(std::vector<u8>{capture.begin(), capture.end()});
  chain.start();
  outcome.detected.counts =
      Engine{options.engine, plan, {&module}}.run({{{.name = "in memory", .bytes = bytes}}}).counts;

  std::ostringstream closing;
  chain.finish(closing);
  outcome.closing_text = closing.str();
  for (const chain::Chain::Count& count : chain.counts()) {
    if (count.value != 0) outcome.counts[count.text] += count.value;
  }
  return outcome;
}

}  // namespace baleen::test
