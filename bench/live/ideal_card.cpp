#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <thread>

#include "cli/console.hpp"
#include "cli/detection.hpp"
#include "live/filled_ring.hpp"
#include "sensor/sensor.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

// Makes the card one of an inline pair. The other brings no frames, and is never opened.
const std::vector<std::string> inline_pair{"--set=af-packet.0.interface=ideal",   "--set=af-packet.0.copy-mode=ips",
                                           "--set=af-packet.0.copy-iface=onward", "--set=af-packet.1.interface=onward",
                                           "--set=af-packet.1.copy-mode=ips",     "--set=af-packet.1.copy-iface=ideal"};

struct Feeding {
  u64 start_us;  // of the first frame
  u64 blocked;
};

Feeding feed(const Command& command, const std::vector<Port>& ports, const std::vector<FilledRing*>& rings,
             double gbps) {
  Sensor sensor{command, ports, choose_placement(command.settings.engine), load_rules(command).rules,
                ChainRun::open_requested_tap(command)};
  keep_freed_memory();
  sensor.start();
  const u64 start_us = wall_clock_us() + microseconds_per_second / 4;
  for (FilledRing* ring : rings) ring->rewind(gbps, start_us);
  std::future<bool> running = std::async(std::launch::async, [&] { return sensor.run(); });
  while (running.wait_for(std::chrono::milliseconds{20}) != std::future_status::ready) {
    if (std::ranges::all_of(rings, &FilledRing::is_done)) sensor.shut_down();
  }
  if (!running.get()) throw Error("the sensor ended with a fault");
  return {start_us, sensor.stats().ports.front().blocked};
}

double percentile_ms(const std::vector<u64>& running_totals, double share) {
  const auto wanted = static_cast<u64>(share * static_cast<double>(running_totals.back()));
  return static_cast<double>(std::ranges::lower_bound(running_totals, wanted) - running_totals.begin()) / 1000;
}

}  // namespace

void feed_from_ideal_card(const CardRequest& request) {
  console::leave_standard_output();
  std::vector<Port> ports;
  PacketQueues& queues = ports.emplace_back(Port{"ideal"}).queues;
  std::vector<FilledRing*> rings;
  double bits = 0;
  for (const Schedule schedule{list_captures(request.capture), {1e9}, request.queues};
       const Schedule::Share& share : schedule.shares()) {
    auto ring = std::make_unique<FilledRing>(share);
    rings.push_back(ring.get());
    queues.push_back(std::move(ring));
    bits = 8 * static_cast<double>(schedule.bytes());
  }
  for (const std::string& batch_size : request.batch_sizes) {
    std::vector<std::string> arguments = request.flags;
    arguments.insert(arguments.end(), {"-i", "ideal", "--batch-size", batch_size});
    if (request.is_inline) arguments.insert(arguments.end(), inline_pair.begin(), inline_pair.end());
    const Command command = parse_command_line(arguments);
    for (const double gbps : request.gbps) {
      const auto [start_us, blocked] = feed(command, ports, rings, gbps);
      u64 end_us = start_us + 1;
      std::vector<u64> totals(rings[0]->delays().size());
      for (const FilledRing* ring : rings) {
        end_us = greater(end_us, ring->last_release_us());
        std::ranges::transform(totals, ring->delays(), totals.begin(), std::plus{});
      }
      std::partial_sum(totals.begin(), totals.end(), totals.begin());
      fmt::print(R"({{"batch_size": {}, "offered_gbps": {}, "gbps": {:.2f}, "packets": {}, "blocked": {}, )"
                 R"("median_ms": {}, "p99_ms": {}}})"
                 "\n",
                 command.settings.engine.batch_size, gbps, bits / 1000 / static_cast<double>(end_us - start_us),
                 totals.back(), blocked, percentile_ms(totals, 0.5), percentile_ms(totals, 0.99));
      std::fflush(stdout);
    }
  }
}

}  // namespace baleen::bench
