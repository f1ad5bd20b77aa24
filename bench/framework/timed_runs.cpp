#include <fmt/core.h>

#include <iostream>
#include <sstream>

#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "framework/hook_timer.hpp"
#include "framework/modules.hpp"
#include "framework/prelude.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

std::string as_json_members(const StageTimes& times) {
  std::string members;
  for (const auto& [stage, time] : times)
    members += fmt::format(R"({}"{}": {})", members.empty() ? "" : ", ", stage, time.total.count());
  return members;
}

// It times what `baleen` does between "Engine started" and "time elapsed", and gives that as JSON.
std::string time_run(const Command& command) {
  if (command.kind != Command::Kind::inspect) throw Error("only a run over captures can be timed");
  const CaptureList captures = list_captures(command.captures);
  Prelude prelude{command, captures.likely_size()};
  std::optional<ChainRun>& chain = prelude.chain;
  HookTimer timer{prelude.module()};
  Module& module = chain && command.chain->layout.has(Splitter::name) ? timer : prelude.module();
  const Plan plan = make_plan(prelude.settings, prelude.placement, captures.likely_size(), module.bytes_per_flow());
  console::describe_placement(prelude.placement, plan);
  Engine engine{prelude.settings, plan, {&module}};
  keep_freed_memory();
  if (chain) chain->start();

  RunResult result;
  const double seconds = seconds_for([&] {
    result = engine.run(captures);
    prelude.logs.finish({result.counts, prelude.detect.alert_count(), result.first_time_us, result.last_time_us});
    if (chain) chain->outputs().finish();
  });
  console::summarise(chain ? chain->relevant(result.counts) : result.counts,
                     command.detects() ? &prelude.loaded.rules : nullptr, prelude.detect.alert_count(), seconds);
  if (!result.faults.empty()) throw Error(result.faults.front());
  if (chain && !chain->summarise()) throw Error("a module counted a fault");
  return fmt::format(
      R"({{"seconds": {}, "packets": {}, "bytes": {}, "alerts": {}, "written": {}, "hook_seconds": {}, "stages": {{{}}}}})",
      seconds, result.counts[Counter::packets], result.counts[Counter::bytes], prelude.detect.alert_count(),
      chain ? chain->outputs().frames_written().value_or(0) : 0, timer.seconds(), as_json_members(result.times));
}

}  // namespace

void time_runs() {
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<std::string> arguments;
    std::istringstream words{line};
    for (std::string word; std::getline(words, word, '\t');) arguments.push_back(word);
    const std::string figures = time_run(parse_command_line(arguments));
    std::cout << figures << '\n' << std::flush;
  }
}

}  // namespace baleen::bench
