#include "modules/line_module.hpp"

#include <algorithm>
#include <numeric>

#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(SecondModule);

struct Sample {
  Traffic traffic;
  std::vector<Line> lines;
};

// The longest lines span several batches and outreach all that detection keeps. Each port is used twice.
Sample connections_with_lines(u32 connections) {
  Sample sample;
  Random random{1};
  for (u32 i = 0; i < connections; ++i) {
    const u64 first_packet = sample.traffic.frames.size() + 1;
    Connection connection{sample.traffic, {"10.0.0." + std::to_string(1 + i / 2)}, i * 1'000'000};
    connection.open();
    for (const Side side : {from_client, from_server}) {
      std::string data;
      for (u32 number = 1; number <= 3; ++number) {
        const std::string line = number == 2 ? "a needle" : random.text(random.pick({1, 70, 9000}));
        sample.lines.push_back(
            {first_packet, side, number, static_cast<u32>(line.size()), std::accumulate(line.begin(), line.end(), 0U)});
        data += line + '\n';
      }
      connection.send_unruly(side, data + "unfinished", random);
    }
    connection.close();
  }
  return sample;
}

TEST_P(SecondModule, RunsBesideDetectionOnTwoLanes) {
  constexpr u32 connections = 24;
  const Sample sample = connections_with_lines(connections);
  for (const u32 batch_size : {4 * kib, 0U}) {
    LineModule module;
    options.other_modules = {&module};
    options.engine.batch_size = batch_size;
    const Inspection seen = run(rule(1, "alert tcp", R"(content:"needle";)"), sample.traffic);
    std::vector<Line> lines = module.lines();
    std::ranges::sort(lines);
    EXPECT_EQ(lines, sample.lines) << "batches of " << batch_size;
    EXPECT_EQ(module.lanes(), 2U);
    EXPECT_EQ(seen.count(1), 2 * connections);
  }
}

}  // namespace
}  // namespace baleen::test
