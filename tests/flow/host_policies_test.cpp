#include "config/host_policies.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Overlaps);

HostPolicies policies(const std::vector<std::pair<std::string, std::string>>& settings) {
  config::Node root;
  for (const auto& [key, value] : settings) root.find_or_add(key).value = value;
  return config::read_host_policies(root);
}

// Bytes 4 to 7 come first. Then comes a segment that starts before, with or after them, and ends so. It gets an N if it
// wins. The expected letters are what Suricata 8 does.
TEST_P(Overlaps, OutOfOrderGoByTheReceiversSystem) {
  const std::string later_won = rule(1, "alert tcp-stream", R"(content:"xxx"; content:"N"; offset:5; depth:1;)");
  for (const auto& [system, winners] : {std::pair{"windows", "NNN......"},
                                        {"linux", "NNN..N..."},
                                        {"old-linux", "NNN.NN..."},
                                        {"solaris", ".NN.NN..N"},
                                        {"vista", "........."}}) {
    options.engine.flow.hosts = policies({{system, "192.0.2.0/24"}});
    std::string seen;
    for (u32 way = 0; way < 9; ++way) {
      const u32 start = 3 + way / 3;
      const u32 end = 7 + way % 3;
      const Traffic traffic =
          diagram({"open", "> A 5 1 oooo", fmt::format("> A {} 1 {}", start + 1, std::string(end - start, 'N')),
                   "> A 1 1 " + std::string(lesser(start, 4U), 'x')});
      seen += run(later_won, traffic).alerts.empty() ? '.' : 'N';
    }
    EXPECT_EQ(seen, winners) << system;
  }
}

TEST_P(Overlaps, ReplaceBytesOnlyUntilTheyAreAcknowledged) {
  options.engine.flow.hosts = policies({{"old-linux", "192.0.2.1"}});
  const auto alerts = [&](const std::vector<std::string>& packets) {
    return run(rule(1, "alert tcp", R"(content:"needle";)"), diagram(packets)).summary();
  };
  EXPECT_EQ(alerts({"open", "> A 1 1 XXXXXX", "> A 1 1 needle", "< A 1 7", "> FA 7 1"}), "1@7");
  EXPECT_EQ(alerts({"open", "> A 1 1 XXXXXX", "< A 1 7", "> A 1 1 needle", "> FA 7 1"}), "");
  EXPECT_EQ(alerts({"open", "< A 1 1 XXXXXX", "< A 1 1 needle", "> A 1 7", "< FA 7 1"}), "")
      << "the client is not listed";
  EXPECT_EQ(alerts({"open", "> A 1 1 nee", "> A 9 1 needle", "< A 1 15", "> FA 15 1"}), "1@7") << "after a gap";
}

TEST_P(Overlaps, ThatAgreeChangeNothingUnderAnyPolicy) {
  constexpr u32 connections = 20;
  Random random{1};
  Traffic traffic;
  for (u16 port = 0; port < connections; ++port) {
    const std::string request = "GET /" + random.text(5000, "ab") + "/needle HTTP/1.1\r\n\r\n";
    Connection{traffic, {.source_port = port}}.open().send_unruly(from_client, request, random).close();
  }
  options.engine.batch_size = 4 * kib;
  for (const char* system : {"linux", "solaris", "vista"}) {
    options.engine.flow.hosts = policies({{system, "0.0.0.0/0"}});
    EXPECT_EQ(run(rule(1, "alert http", R"(http.uri; content:"/needle"; bsize:5008;)"), traffic).count(1), connections)
        << system;
  }
}

TEST_P(Overlaps, DoNotStallAOneSidedStream) {
  options.engine.flow.hosts = policies({{"linux", "192.0.2.1"}});
  options.engine.flow.one_sided = true;
  const Traffic traffic = diagram({"> S 0 0", "> A 1 1", "> A 4 1 dle", "> A 1 1 nee", "> FA 7 1"});
  EXPECT_EQ(run(rule(1, "alert tcp", R"(content:"needle";)"), traffic).summary(), "1@5");
}

TEST_P(Overlaps, BeyondTheLimitAreCounted) {
  options.engine.flow.hosts = policies({{"linux", "192.0.2.1"}});
  std::vector<std::string> packets{"open"};
  for (u32 i = 1; i <= 70; ++i)
    packets.push_back(fmt::format("> A {} 1 {}", i, std::string(100, static_cast<char>('0' + i % 10))));
  EXPECT_EQ(run(rule(1, "alert tcp", R"(content:"needle";)"), diagram(packets)).skipped(), "tcp_held_limit=5");
}

TEST(HostPolicies, TheNarrowestNetworkDecides) {
  const HostPolicies hosts = policies(
      {{"windows", "0.0.0.0/0"}, {"linux.0", "10.0.0.0/8"}, {"linux.1", "2001:db8::/32"}, {"bsd", "10.1.0.0/16"}});
  EXPECT_EQ(hosts.of({0, 0x0a020304}, 4), OverlapPolicy::linux_2_4);
  EXPECT_EQ(hosts.of({0, 0x0a010304}, 4), OverlapPolicy::bsd);
  EXPECT_EQ(hosts.of({0, 0x0a020304}, 6), OverlapPolicy::bsd);
  EXPECT_EQ(hosts.of({0x2001'0db8'0000'0001, 5}, 6), OverlapPolicy::linux_2_4);
  EXPECT_EQ(policies({{"windows", "0.0.0.0/0"}}).count, 0U);
}

TEST(HostPolicies, MistakesAreNamed) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([] { policies({{"plan9", "10.0.0.1"}}); }, ThrowsMessage<Error>(HasSubstr("plan9")));
  EXPECT_THAT([] { policies({{"linux", "10.0.0.300"}}); }, ThrowsMessage<Error>(HasSubstr("10.0.0.300")));
  std::vector<std::pair<std::string, std::string>> many;
  for (u32 i = 0; i <= HostPolicies::most_networks; ++i)
    many.emplace_back(fmt::format("linux.{}", i), fmt::format("10.0.{}.1", i));
  EXPECT_THAT([&] { policies(many); }, ThrowsMessage<Error>(HasSubstr("the limit is 64")));
}

}  // namespace
}  // namespace baleen::test
