#include "engine_test.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(SharedState);

TEST_P(SharedState, BitsFollowHostsAndPairsUntilTheyExpire) {
  Traffic traffic = traffic_of({udp_frame("set"), udp_frame("x", Route{}.reversed()),
                                udp_frame("x", {"10.0.0.1", "192.0.2.2"}), udp_frame("x", {"10.0.0.2"})});
  traffic.wait(20);
  traffic.add(udp_frame("x", to_port(81)));
  // clang-format off
  expect_alerts(traffic, "alert udp", {
      {2, "dsize:1; xbits:isset,a,track ip_src;"},     {1, "dsize:1; xbits:isset,a,track ip_dst;"},
      {2, "dsize:1; hostbits:isnotset,a;"},            {1, "dsize:1; xbits:isset,p,track ip_pair;"},
      {0, "dsize:1; xbits:isset,a,track ip_pair;"},    {1, "dsize:3; hostbits:isset,t,dst;"},
      {0, "dsize:1; hostbits:isset,t,dst;"},           {0, "dsize:1; hostbits:unset,t,dst; noalert;"},
      {0, "dsize:3; xbits:set,a,track ip_src; xbits:set,p,track ip_pair,expire 10; hostbits:toggle,t,dst; xbits:noalert;"},
  });
  // clang-format on
}

TEST_P(SharedState, ATransactionHasItsOwnBits) {
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_get("/a") + http_get("/b"))
      .send(from_server, http_ok("1") + http_ok("2"))
      .close();
  expect_alerts(traffic, "alert http",
                {{1, R"(http.uri; content:"/b"; xbits:set,b,track tx;)"},
                 {0, R"(http.response_body; content:"1"; xbits:isset,b,track tx;)"},
                 {1, R"(http.response_body; content:"2"; xbits:isset,b,track tx;)"}});
}

TEST_P(SharedState, APassWaitsForItsBit) {
  const std::string rules = rule(1, "pass udp", "dsize:1; hostbits:isset,known;") +
                            rule(2, "alert udp", "dsize:1; hostbits:set,other;") +
                            rule(3, "alert udp", "dsize:2; hostbits:set,known;");
  EXPECT_EQ(run(rules, traffic_of({udp_frame("x"), udp_frame("xx"), udp_frame("x")})).summary(), "2@1 3@2");
}

TEST_P(SharedState, SetsChangeInPacketOrderOnAnyNumberOfLanes) {
  Traffic traffic;
  for (const char* name : {"a.test", "b.test", "a.test", "c.other", "a.test", "a.test"}) {
    const u16 port = traffic.frames.size() == 4 ? 1 : 40000;
    traffic.add(
        udp_frame(dns_query(name), {"10.0.0." + std::to_string(traffic.frames.size() + 1), "192.0.2.1", port, 53}));
  }
  const std::string rules =
      rule(1, "alert dns any 40000 -> any any", R"(dns.query; content:".test"; dataset:set,seen,type string;)") +
      rule(2, "alert dns any 1 -> any any", "dns.query; dataset:unset,seen; noalert;") +
      rule(3, "alert dns", "dns.query; dataset:isnotset,seen;");
  for (const u32 lanes : {1, 3}) {
    options.set_lanes(lanes);
    EXPECT_EQ(run(rules, traffic).summary(), "1@1 1@2 3@4 3@5 1@6");
  }
}

TEST_P(SharedState, ARateFilterSwapsTheActionForAWhile) {
  const ScratchFolder folder;
  options.make_inline();
  options.rules.threshold_file =
      folder.write("t", "rate_filter gen_id 1, sig_id 1, track by_src, count 2, seconds 5, new_action drop, timeout 9");
  Traffic traffic;
  for (const u64 pause : {0, 0, 0, 7, 7}) {
    traffic.wait(pause);
    traffic.add(udp_frame("x"));
  }
  EXPECT_EQ(run(rule(1, "alert udp", "dsize:1;"), traffic).summary(), "1@1 1@2 1@3! 1@4! 1@5");
}

}  // namespace
}  // namespace baleen::test
