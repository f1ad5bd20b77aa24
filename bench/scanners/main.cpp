#include "base/error.hpp"
#include "engine/placement.hpp"
#include "scanners/contest.hpp"
#include "tool_main.hpp"

int main(int argc, char** argv) {
  using namespace baleen;
  CLI::App app{"Compares multi-pattern scanners on the literals of some rules and the payloads of a capture."};
  std::string rules;
  std::string capture;
  bool on_cpu = false;
  app.add_option("rules", rules)->required();
  app.add_option("capture", capture)->required();
  app.add_flag("--cpu", on_cpu, "Leave the GPU alone, if there is one");
  return bench::run_tool(app, argc, argv, [&] {
    const Backend backend = on_cpu ? Backend::cpu : choose_placement({.gpus = {0}}).backend;
    bench::Contest contest{rules, capture};
    u32 wrong = bench::enter_own_scanners(contest, backend);
    if constexpr (BALEEN_VECTORSCAN) bench::enter_vectorscan(contest);  // its faults are shown, but are not ours
    wrong += bench::enter_automata(contest, backend);
    if (wrong != 0) throw Error("the scanners do not agree");
  });
}
