#pragma once

#include <functional>
#include <optional>

#include "base/counters.hpp"
#include "config/settings.hpp"
#include "engine/plan.hpp"
#include "output/rule_facts.hpp"
#include "support/capture_writers.hpp"

namespace baleen {
class Module;
class PlacedRules;
struct RuleSet;
}  // namespace baleen

namespace baleen::test {

// Two lanes and little memory, so that a run costs little to set up.
struct Options : Settings {
  explicit Options(Backend backend = Backend::cpu);

  void set_lanes(u32 lanes) { engine.threads = engine.gpu_lanes = lanes; }
  void make_inline();  // as --simulate-ips does

  std::function<void(Plan&)> alter_plan;
  std::vector<Module*> other_modules;
};

void log_everything(EveSettings& eve);

struct SeenAlert {
  u32 sid;
  u64 packet;  // 0 at the end of a flow
  u16 client_port;
  bool blocked;
};

struct Inspection {
  std::vector<SeenAlert> alerts;
  std::string eve;
  std::string fast;
  Counts counts;
  u64 slices = 0;        // the pieces of work that all lanes finished
  u64 steady_steps = 0;  // those in runs that tracking leapt over
  bool gave_up_checksums = false;
  std::optional<std::string> fault;

  u32 count(u32 sid) const;

  // Such as "1@4 2@end": each alert's sid and packet. A blocked one is followed by !.
  std::string summary() const;

  // The reasons for skipping that were counted, such as "stream_gap=5 tcp_no_session=1".
  std::string skipped() const;
};

// These throw if a rule is not loaded, so that a mistyped one cannot pass for a near miss.
RuleSet compile_all(const std::string& rules, const Options& options);
Inspection inspect(const std::string& rules, const std::string& capture, const Options& options);

// For rules that are compiled once, or not all valid.
Inspection inspect(const RuleSet& rules, const std::string& capture, const Options& options);
Inspection inspect(const PlacedRules& rules, const std::string& capture, const Options& options,
                   const RuleFacts& facts = {});

// A line of a rule file. `header` is an action and a protocol, which stand for any address and port, or a whole header.
std::string rule(u32 sid, const std::string& header, const std::string& keywords);

// Empty if there is a GPU.
const std::string& why_no_gpu();

}  // namespace baleen::test
