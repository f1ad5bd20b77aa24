#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(ThresholdFile);

TEST_P(ThresholdFile, LimitsAndSuppresses) {
  const Traffic traffic =
      traffic_of({udp_frame("x"), udp_frame("x"), udp_frame("x", {"10.0.1.1"}), udp_frame("x", ipv6_route())});
  const std::string rules =
      rule(1, "alert udp", "dsize:1;") +
      rule(2, "alert udp", "dsize:1; threshold:type threshold, track by_rule, count 4, seconds 9;");
  // clang-format off
  const std::pair<const char*, const char*> cases[] = {
      {"# nothing",                                                                    "1@1 1@2 1@3 1@4 2@4"},
      {"suppress gen_id 1, sig_id 1",                                                  "2@4"},
      {"suppress gen_id 0, sig_id 0  # all is quiet",                                  ""},
      {"suppress gen_id 3, sig_id 0",                                                  "1@1 1@2 1@3 1@4 2@4"},
      {"suppress gen_id 1, sig_id 1, track by_src, ip 10.0.0.0/24",                    "1@3 1@4 2@4"},
      {"suppress gen_id 1, sig_id 1, track by_dst, ip 10.0.0.0/24",                    "1@1 1@2 1@3 1@4 2@4"},
      {"SUPPRESS\tgen_id 1,sig_id 1, \\\r\n track by_either, ip $HOME_NET\r\n",        "1@4 2@4"},
      {"suppress gen_id 1, sig_id 1, track by_src, ip [10.0.1.1, 2001:db8::/64]",      "1@1 1@2 2@4"},
      {"threshold gen_id 1, sig_id 2, type limit, track by_rule, count 1, seconds 9",  "1@1 2@1 1@2 1@3 1@4"},
      {"suppress gen_id 1, sig_id 1,",                                                 "1@1 1@2 1@3 1@4 2@4"},
      {"rate_filter gen_id 1, sig_id 1, track by_rule, count 1, seconds 9, new_action pass, timeout 9\n"
       "threshold gen_id 1, sig_id 1, type limit, track by_rule, count 3, seconds 9",  "1@1 1@2 1@3 2@4"},
      {"event_filter gen_id 1, sig_id 0, type limit, track by_src, count 1, seconds 9", "1@1 1@3 1@4 2@4"},
  };
  // clang-format on
  const ScratchFolder folder;
  options.rules.address_groups["HOME_NET"] = "10.0.0.0/8";
  for (const auto& [lines, alerts] : cases) {
    options.rules.threshold_file = folder.write("threshold.config", lines);
    EXPECT_EQ(run(rules, traffic).summary(), alerts) << lines;
  }
}

TEST_P(ThresholdFile, AnActionWaitsForTheFilesCount) {
  const ScratchFolder folder;
  options.rules.threshold_file =
      folder.write("t", "threshold gen_id 1, sig_id 1, type both, track by_src, count 3, seconds 9");
  const std::string query = udp_frame(dns_query("bad.test"), to_port(53));
  EXPECT_EQ(run(rule(1, "drop dns", R"(dns.query; content:"bad";)"), traffic_of(std::vector(5, query))).summary(),
            "1@3");
}

TEST(ThresholdFileLines, AreNamedIfTheyCannotBeApplied) {
  const ScratchFolder folder;
  RuleSettings settings;
  settings.threshold_file = folder.write("t", R"(suppress gen_id 1, sig_id 7
suppress sig_id 1
suppress gen_id 1, sig_id 1, track by_src, ip 10.0.0.256
rate_filter gen_id 1, sig_id 1, track by_src, count 1, seconds 1, new_action log, timeout 1
threshold gen_id 1, sig_id 1, type limit
suppress gen_id 1, sig_id 1)");
  const RuleSet rules = compile_rules({{"r", rule(1, "alert udp", "")}}, settings);
  using testing::ContainsRegex;
  EXPECT_THAT(rules.notices, testing::ElementsAre(ContainsRegex("t:1: .*sid 7"), ContainsRegex("t:2: .*gen_id"),
                                                  ContainsRegex("t:3: .*10.0.0.256"), ContainsRegex("t:4: .*'log'"),
                                                  ContainsRegex("t:5: .*track")));
  EXPECT_EQ(rules.suppressions.size(), 1);
}

}  // namespace
}  // namespace baleen::test
