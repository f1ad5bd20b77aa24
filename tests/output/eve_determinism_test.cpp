#include "engine/same_result.hpp"
#include "output/eve_test.hpp"
#include "rules/rule_set.hpp"
#include "support/mixed_traffic.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveDeterminism);

Inspection inspect_mixed(const std::string& capture, const Options& options) {
  static const RuleSet rules = compile_rules({{"test.rules", mixed_rules()}}, options.rules);
  return inspect(rules, capture, options);
}

// The reference is always one lane of the CPU.
void expect_one_log(u64 seed, Options options) {
  const std::string capture = pcap(mixed_traffic(seed, 160));
  const std::string alerts_alone = inspect_mixed(capture, options).fast;
  log_everything(options.output.eve[0]);
  options.set_lanes(1);
  Options plain = options;
  plain.engine.backend = BackendChoice::cpu;
  const Inspection reference = inspect_mixed(capture, plain);
  EXPECT_EQ(first_difference(reference.fast, alerts_alone), "");
  EXPECT_EQ(records_in(reference, "flow").size(), reference.counts[Counter::flows]);
  for (const char* member : {"\"http\":", "\"dns\":", "\"tls\":", "\"fileinfo\":", "\"flowbits\":", "\"payload\":"})
    EXPECT_NE(reference.eve.find(member), std::string::npos) << member;

  for (const auto& [lanes, batch_size] : {std::pair{1U, 0U}, {2U, 4 * kib}, {5U, 64 * kib}}) {
    Options varied = options;
    varied.set_lanes(lanes);
    varied.engine.batch_size = batch_size;
    expect_same(inspect_mixed(capture, varied), reference, std::to_string(lanes) + " lanes");
  }
  options.alter_plan = [](Plan& plan) { plan.longest_run = 3; };
  expect_same(inspect_mixed(capture, options), reference, "short runs");
  options.alter_plan = [](Plan& plan) { plan.slice_packets = 1; };
  if (options.engine.backend == BackendChoice::cpu)
    expect_same(inspect_mixed(capture, options), reference, "a packet at a time");
  options.alter_plan = [](Plan& plan) { plan.lane_arena = 3 * mib; };
  expect_same(inspect_mixed(capture, options), reference, "a small arena");
}

TEST_P(EveDeterminism, Passive) { expect_one_log(1, options); }

TEST_P(EveDeterminism, Inline) {
  options.make_inline();
  expect_one_log(2, options);
}

TEST_P(EveDeterminism, MidstreamWithAShallowDepthAndBypass) {
  options.engine.flow.midstream = true;
  options.engine.flow.stream_depth = 30'000;
  options.proto.tls.encryption = EncryptionHandling::bypass;
  expect_one_log(3, options);
}

}  // namespace
}  // namespace baleen::test
