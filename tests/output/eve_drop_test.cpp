#include "output/eve_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveDrop);

TEST_P(EveDrop, NamesTheRuleAndThenTheFlow) {
  options.make_inline();
  const Traffic traffic = diagram({"open", "> A 1 1 needle", "> A 1 1 needle", "< A 1 1", "< A 1 1"});
  const auto drops = [&] {
    return columns(run(rule(1, "drop tcp", "content:\"needle\";"), traffic), "drop",
                   {"/pcap_cnt", "/drop/reason", "/alert/signature_id"});
  };
  options.output.eve[0].drops = EveDropSettings{.alerts = true};
  EXPECT_EQ(drops(), "4 rules 1, 6 flow drop -");
  options.output.eve[0].drops = EveDropSettings{.all_packets = true};
  EXPECT_EQ(drops(), "4 rules -, 5 flow drop -, 6 flow drop -, 7 flow drop -");
}

TEST_P(EveDrop, AConnectionWithoutAHandshakeIsDroppedUnlessThatIsTurnedOff) {
  options.make_inline();
  options.output.eve[0].drops.emplace();
  EXPECT_EQ(columns(run("", diagram({"> A 1 1 data"})), "drop", {"/drop/reason", "/drop/tcpseq"}),
            "stream midstream 1001");
  options.prevention.drops_sessionless = false;
  EXPECT_EQ(run("", diagram({"> A 1 1 data"})).eve, "");
}

TEST_P(EveDrop, MessagesThatNeverArrivedHaveNoRecord) {
  options.make_inline();
  options.output.eve[0].http.emplace();
  const Traffic traffic =
      conversation({http_get("/a"), http_ok(""), http_get("/b"), http_ok(""), http_get("/c"), http_ok("")});
  EXPECT_EQ(columns(run(rule(1, "drop http", "http.uri; content:\"/b\";"), traffic), "http", {"/http/url"}), "/a");
}

TEST_P(EveDrop, AnAlertHasTheVerdictOnItsPacket) {
  options.output.eve[0].alert.verdict = true;
  const std::string rules = rule(1, "alert udp", "content:\"a\";") + rule(2, "rejectboth udp", "content:\"b\";");
  const Traffic traffic = traffic_of({udp_frame("a"), udp_frame("ab")});
  const std::vector<std::string> verdict{"/alert/signature_id", "/verdict/action", "/verdict/reject-target"};
  EXPECT_EQ(columns(run(rules, traffic), "alert", verdict), "1 alert -, 2 alert both, 1 alert both");
  options.make_inline();
  EXPECT_EQ(columns(run(rules, traffic), "alert", verdict), "1 alert -, 2 drop both, 1 drop both");
}

}  // namespace
}  // namespace baleen::test
