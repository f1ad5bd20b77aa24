#include <CLI/CLI.hpp>
#include <iostream>

#include "make_trace/shapes.hpp"
#include "tools.hpp"

int main(int argc, char** argv) {
  using namespace baleen::bench;
  CLI::App app{"Tools for measuring Baleen."};
  app.require_subcommand(1);

  TraceRequest request;
  CLI::App* trace =
      app.add_subcommand("make-trace", "Builds a large capture by replaying small ones under fresh addresses");
  trace->add_option("source", request.source, "A capture, or a .mix file with lines of a capture and its weight")
      ->required();
  trace->add_option("megabytes", request.megabytes)->required()->check(CLI::Range(0.001, 250'000.0));
  trace->add_option("output", request.output)->required();
  trace->add_option("--shards", request.shards, "Also write it split by flow, as OUTPUT.0 and so on");
  trace->add_option("--gbps", request.gbps, "Start flows as often as on a link of this rate; each keeps its own pace")
      ->check(CLI::Range(0.5, 10'000.0));
  trace->add_option("--seed", request.seed);
  trace->add_option("--round", request.round, "Each gives the flows other addresses");
  trace->add_option("--frame-size", request.frame_size, "Pour the payloads into TCP flows whose frames have this size")
      ->check(CLI::Range(tcp_headers_size + 1, 9000U));
  trace->add_flag("--elephant", request.elephant, "Pour them into one TCP flow")->excludes("--frame-size");
  trace->callback([&] { make_trace(request); });

  OverloadRequest flood;
  CLI::App* overload = app.add_subcommand("make-overload", "Builds one of the workloads of overload.py");
  overload->add_option("workload", flood.workload)->required();
  overload->add_option("output", flood.output)->required();
  overload->add_option("--rules", flood.rules, "Those whose fast patterns fill dense-patterns");
  overload->add_option("--scale", flood.scale)->check(CLI::Range(1e-6, 10.0));
  overload->add_option("--marked", flood.marked, "Sessions that ask for /marked-session")
      ->check(CLI::Range(0, 1'000'000));
  overload->add_option("--shards", flood.shards, "Also write it split by flow, as OUTPUT.0 and so on");
  overload->callback([&] { make_overload(flood); });

  std::string capture;
  baleen::u32 repeats = 1;
  CLI::App* copy =
      app.add_subcommand("copy-rate", "Times reading a file into the GPUs' memory, or without one the CPU's");
  copy->add_option("file", capture)->required();
  copy->add_option("--repeat", repeats);
  copy->callback([&] { time_copy(capture, repeats); });

  CardRequest card;
  CLI::App* ideal = app.add_subcommand("ideal-card", "Feeds a live sensor from rings that are filled beforehand");
  ideal->add_option("capture", card.capture)->required();
  ideal->add_option("flags", card.flags, "Baleen's own, after --; they may begin with a command, such as filter")
      ->required();
  ideal->add_option("--queues", card.queues)->check(CLI::Range(1, 64));
  ideal->add_option("--gbps", card.gbps, "The rates to offer")
      ->delimiter(',')
      ->check(CLI::PositiveNumber)
      ->allow_extra_args(false);
  ideal->add_option("--batch-sizes", card.batch_sizes)->delimiter(',')->allow_extra_args(false);
  ideal->add_flag("--inline", card.is_inline, "Judge as an inline sensor, which drops and rewrites frames");
  ideal->callback([&] { feed_from_ideal_card(card); });

  app.add_subcommand("ring-routes", "Times copying a ring whole against packing its frames, by how full its slots are")
      ->callback(time_ring_routes);

  app.add_subcommand("runs", "Times runs over captures: each line of input has Baleen's arguments, parted by tabs")
      ->callback(time_runs);

  ExpiryRequest expiry;
  CLI::App* expire = app.add_subcommand("expiry", "Times the end of flows that all time out in the same second");
  expire->add_option("flags", expiry.flags, "Baleen's own, after --, such as run --chain drain")->required();
  expire->add_option("--millions", expiry.millions, "The numbers of flows")
      ->delimiter(',')
      ->check(CLI::Range(1e-6, 200.0))
      ->allow_extra_args(false);
  expire->callback([&] { time_expiry(expiry); });

  std::string rules;
  bool on_cpu = false;
  CLI::App* scanners =
      app.add_subcommand("scanners", "Compares scanners on the literals of rules and the payloads of a capture");
  scanners->add_option("rules", rules)->required();
  scanners->add_option("capture", capture)->required();
  scanners->add_flag("--cpu", on_cpu, "Leave the GPU alone, if there is one");
  scanners->callback([&] { compare_scanners(rules, capture, on_cpu); });

  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
  }
}
