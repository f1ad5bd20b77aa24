#include <gmock/gmock.h>

#include "chain/chain_harness.hpp"
#include "support/mixed_traffic.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

class Chained : public EngineTest {
 protected:
  chain::ModuleOptions ciphers(const std::string& mode, const std::string& key_bits = "128") const {
    chain::ModuleOptions all;
    for (const std::string module : {"encrypt", "decrypt"}) {
      all.insert({{module + ".key-file", key},
                  {module + ".mode", mode},
                  {module + ".key-bits", key_bits},
                  {module + ".capture", key}});
    }
    return all;
  }

  ChainOutcome run_cipher(const std::string& layout, chain::ModuleOptions all, const Traffic& input,
                          const std::string& rules = "") const {
    std::erase_if(all, [&](const auto& option) { return layout.find(option.first.substr(0, 7)) == std::string::npos; });
    return run_chain({layout, all, rules}, input, options);
  }

  ScratchFolder folder;
  std::string key = folder.write("key", "correct horse battery staple\n");
  std::string policy = folder.write("policy", "default allow\ndrop udp port 53\ndrop tcp port 443\n");
  Traffic traffic = mixed_traffic(1, 40);
};
INSTANTIATE_TEST_SUITE_P(, Chained, testing::Values(Backend::cpu, Backend::gpu), backend_name);

TEST_P(Chained, ResultsDependOnThePacketsAlone) {
  ChainTrial trial{"puppet,firewall,frames|flows|none,detect,classify,puppet",
                   {{"firewall.rules", policy}},
                   mixed_rules(),
                   Scheduling::off};
  log_everything(options.output.eve.front());
  options.set_lanes(1);
  const ChainOutcome wanted = run_chain(trial, traffic, options);
  ASSERT_GT(wanted.detected.alerts.size(), 5U);
  ASSERT_LT(wanted.leaving.frames.size(), traffic.frames.size());

  const struct {
    Scheduling scheduling;
    u32 lanes;
    u32 batch_size;
    u64 arena;
    std::vector<u32> cards;
  } variants[] = {{Scheduling::bins, 3, 0, 0, {0}},
                  {Scheduling::sort, 2, 16 * kib, 0, {0}},
                  {Scheduling::layers, 2, 0, 0, {0, 0}},
                  {Scheduling::automatic, 1, 0, 2 * mib, {0}}};
  for (const auto& variant : variants) {
    SCOPED_TRACE(&variant - variants);
    trial.scheduling = variant.scheduling;
    trial.least_frames_beside = variant.scheduling == Scheduling::sort ? max_u32 : 1;
    options.set_lanes(variant.lanes);
    options.engine.batch_size = variant.batch_size;
    options.engine.gpus = variant.cards;
    options.alter_plan = [&](Plan& plan) { plan.lane_arena = variant.arena != 0 ? variant.arena : plan.lane_arena; };
    const ChainOutcome seen = run_chain(trial, traffic, options);
    EXPECT_TRUE(seen.frames() == wanted.frames());
    EXPECT_TRUE(seen.events == wanted.events);
    EXPECT_TRUE(seen.detected.eve == wanted.detected.eve);
    EXPECT_EQ(seen.dumped, wanted.dumped);
    EXPECT_EQ(seen.closing_text, wanted.closing_text);
    EXPECT_EQ(seen.counts, wanted.counts);
    EXPECT_EQ(seen.detected.skipped(), wanted.detected.skipped());
  }
}

TEST_P(Chained, DetectionLogsTheSameAsAlone) {
  log_everything(options.output.eve.front());
  EXPECT_TRUE(run_chain({"none,detect,flows", {}, mixed_rules()}, traffic, options).detected.eve ==
              run(mixed_rules(), traffic).eve);
}

TEST_P(Chained, DetectionSeesNothingOfWhatTheFirewallDrops) {
  Traffic both = conversation({"evil"}, to_port(443));
  Connection{both, to_port(80)}.open().send(from_client, "evil").close();
  Connection{both, {.source_port = 9, .destination_port = 443}}.open().add_segment(from_client, {"A", 1, 1},
                                                                                   "evil at the end");
  const ChainOutcome seen = run_chain(
      {"firewall,detect", {{"firewall.rules", policy}}, rule(1, "alert tcp", R"(content:"evil";)")}, both, options);
  EXPECT_EQ(seen.detected.alerts.size(), 1U);
  EXPECT_EQ(seen.frames(), frames_of(conversation({"evil"}, to_port(80))));
}

TEST_P(Chained, WhatDetectionDropsDoesNotLeave) {
  const ChainTrial trial{"detect,none", {}, rule(1, "drop udp", R"(content:"evil";)")};
  const Traffic sent = traffic_of({udp_frame("fine", to_port(1)), udp_frame("evil", to_port(2))});
  EXPECT_EQ(run_chain(trial, sent, options).frames(), frames_of(sent));
  options.make_inline();
  EXPECT_EQ(run_chain(trial, sent, options).frames(), std::vector{sent.frames[0].bytes});
}

TEST_P(Chained, DecryptRestoresWhatEncryptTook) {
  traffic.add(udp_frame("a telling secret"));
  for (const auto& [mode, bits] : {std::pair{"gcm", "128"},
                                   {"gcm", "256"},
                                   {"cbc", "192"},
                                   {"ecb", "128"},
                                   {"ctr", "128"},
                                   {"cfb", "256"},
                                   {"ofb", "192"}}) {
    SCOPED_TRACE(mode);
    const ChainOutcome hidden = run_cipher("encrypt", ciphers(mode, bits), traffic);
    EXPECT_THAT(hidden.frames().back(), testing::Not(testing::HasSubstr("telling")));
    EXPECT_TRUE(run_cipher("decrypt", ciphers(mode, bits), hidden.leaving).frames() == frames_of(traffic));
  }
}

TEST_P(Chained, AnIpv6PacketThatStatesNoLengthIsHiddenWhole) {
  std::string bytes = udp_frame("a telling secret", ipv6_route());
  bytes[19] = 0;
  const ChainOutcome hidden = run_cipher("encrypt", ciphers("gcm"), traffic_of({bytes}));
  EXPECT_THAT(hidden.frames(), testing::ElementsAre(testing::Not(testing::HasSubstr("telling"))));
  EXPECT_EQ(run_cipher("decrypt", ciphers("gcm"), hidden.leaving).frames(), std::vector{bytes});
}

TEST_P(Chained, DecryptedErrorsFareAlikeInAnyNumberOfLanes) {
  Traffic clear = traffic_of({udp_frame("question")});
  for (u32 router = 1; router <= 8; ++router) {
    const Route route{"198.51.100." + std::to_string(router), "10.0.0.1"};
    clear.add(frame(route, icmp(route, 3, 4, clear.frames[0].bytes.substr(14))));
  }
  const Traffic hidden = run_cipher("encrypt", ciphers("gcm"), clear).leaving;
  const ChainTrial trial{"decrypt,firewall",
                         {{"decrypt.key-file", key}, {"firewall.rules", folder.write("udp", "allow udp")}}};
  for (const u32 lanes : {1, 3}) {
    options.set_lanes(lanes);
    EXPECT_EQ(run_chain(trial, hidden, options).leaving.frames.size(), 1U) << lanes;
  }
}

TEST_P(Chained, NoTwoRunsOrPacketsShareACiphertext) {
  const Traffic twice = traffic_of({udp_frame("the same, twice over"), udp_frame("the same, twice over")});
  for (const char* mode : {"gcm", "ctr"}) {
    chain::ModuleOptions timed = ciphers(mode);
    timed.emplace("encrypt.use-time", "yes");
    std::set<std::string> endings;
    for (u32 round = 0; round < 2; ++round) {
      for (const std::string& bytes : run_cipher("encrypt", timed, twice).frames())
        endings.insert(bytes.substr(bytes.size() - 20, 4));
    }
    EXPECT_EQ(endings.size(), 4U) << mode;
  }
}

TEST_P(Chained, AnyAlteredByteOfAWrapperIsRefused) {
  const std::string genuine = run_cipher("encrypt", ciphers("gcm"), traffic_of({udp_frame("secret")})).frames().at(0);
  Traffic altered;
  for (size_t at = 26; at < genuine.size(); ++at) {
    altered.add(genuine);
    altered.frames.back().bytes[at] ^= 1;
  }
  const ChainOutcome seen = run_cipher("decrypt", ciphers("gcm"), altered);
  EXPECT_THAT(seen.frames(), testing::IsEmpty());
  EXPECT_THAT(seen.counts, testing::ElementsAre(testing::Pair(testing::HasSubstr("altered"), altered.frames.size())));
}

TEST_P(Chained, DetectionAfterDecryptingLogsTheSameAsInTheClear) {
  const Traffic hidden = run_cipher("encrypt", ciphers("gcm"), traffic).leaving;
  const Inspection clear = run(mixed_rules(), traffic);
  ASSERT_GT(clear.alerts.size(), 5U);
  EXPECT_EQ(run_cipher("decrypt,detect", ciphers("gcm"), hidden, mixed_rules()).detected.summary(), clear.summary());
}

TEST(Scheduling, AutoSettlesOnTheQuickestModeAndTriesAgainLater) {
  chain::ModeChooser chooser{Scheduling::automatic};
  const auto run_slices = [&](Scheduling quickest) {
    u32 chosen = 0;
    for (u32 slice = 0; slice < 512; ++slice) {
      const bool is_quickest = chooser.mode(1000) == quickest;
      chosen += is_quickest ? 1 : 0;
      chooser.note(1000, is_quickest ? 1 : 2);
    }
    return chosen;
  };
  for (const Scheduling quickest : {Scheduling::bins, Scheduling::off, Scheduling::sort})
    EXPECT_GT(run_slices(quickest), 500U);
  EXPECT_EQ(chooser.mode(10), Scheduling::off);
}

}  // namespace
}  // namespace baleen::test
