#include "engine/same_result.hpp"
#include "support/live_run.hpp"
#include "support/mixed_traffic.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Live);
BALEEN_ENGINE_SUITE(Reload);

Traffic datagrams(const std::vector<std::string>& payloads) {
  Traffic traffic;
  for (const std::string& payload : payloads) traffic.add(udp_frame(payload, to_port(9)));
  return just_now(traffic);
}

TEST_P(Live, GivesTheAlertsOfACaptureWhateverTheRingsAreLike) {
  const Traffic traffic = just_now(mixed_traffic(3, 160));
  options.engine.batch_size = 256 * kib;
  FlowSettings& flow = options.engine.flow;  // none is to time out, however slow the runs are
  flow.tcp = flow.udp = flow.icmp = flow.other = {3600, 3600, 3600};
  flow.fragment_timeout = 3600;
  const Inspection reference = run(mixed_rules(), traffic);
  EXPECT_GT(reference.alerts.size(), 100U);
  for (const u32 instalment : {max_u32, 2 * kib}) {
    options.alter_plan = [=](Plan& plan) { plan.instalment_size = instalment; };
    for (const LiveRun::Shape& shape : {LiveRun::Shape{}, {.slot_size = 4 * kib}, {.queues = 3}, {.room = 50}}) {
      const Inspection seen = LiveRun{mixed_rules(), traffic, options, shape}.finish();
      EXPECT_EQ(first_difference(seen.fast, reference.fast), "")
          << shape.queues << ' ' << shape.slot_size << ' ' << shape.room << ' ' << instalment;
      EXPECT_EQ(seen.summary(), reference.summary());
    }
  }
}

TEST_P(Live, OnlyWhatTheFilterTakesIsInspected) {
  options.make_inline();
  Traffic traffic;
  for (const u16 port : {7, 9, 7, 7}) traffic.add(udp_frame("needle", to_port(port)));
  traffic.add(udp_frame("needle", {.destination_port = 9, .vlans = {5}}));
  LiveRun live{rule(1, "drop udp", "content:\"needle\";"), just_now(traffic), options, {.filter = "port 9"}};
  EXPECT_EQ(live.finish().counts[Counter::packets], 2U);
  EXPECT_EQ(live.blocked(), "2 5");
  EXPECT_EQ(live.counts().filtered, 3U);
}

TEST_P(Live, ThePacketThatCompletesAMatchStaysBehindWithTheRestOfItsFlow) {
  options.make_inline();
  const Traffic traffic =
      just_now(diagram({"open", "> A 1 1 nee", "< A 1 4", "> A 4 1 dle", "> A 4 1 dle", "< A 1 4 hello"}));
  for (const u32 first : {8, 5, 6}) {
    LiveRun live{rule(1, "drop tcp", "content:\"needle\";"), traffic, options, {}};
    live.send(first);
    EXPECT_EQ(live.finish().summary(), "1@6!");
    EXPECT_EQ(live.blocked(), "6 7 8");
  }
}

TEST_P(Live, ARetransmissionCannotReplaceBytesThatWereJudged) {
  options.make_inline();
  const Traffic traffic = just_now(diagram({"open", "> A 1 1 harmless", "> A 1 1 harmless", "> A 2 1 needle",
                                            "> A 5 1 less!", "> A 20 1 later", "> A 21 1 ATE", "> A 21 1 ate"}));
  for (const u32 first : {10, 4, 8}) {
    LiveRun live{"", traffic, options, {}};
    live.send(first);
    EXPECT_EQ(live.finish().counts[Counter::overlap_dropped], 2U);
    EXPECT_EQ(live.blocked(), "6 9");
  }
}

TEST_P(Live, DataOnASynIsJudgedByItselfAndThenWithItsStream) {
  options.make_inline();
  LiveRun live{rule(1, "drop tcp", "content:\"needle\";"),
               just_now(diagram({"> S 0 0 needle", "> S 0 0", "< SA 0 1", "> A 1 1 nee", "> A 4 1 dle"})),
               options,
               {}};
  EXPECT_EQ(live.finish().summary(), "1@1! 1@4!");
  EXPECT_EQ(live.blocked(), "1 4 5");
}

TEST_P(Live, TheFragmentThatCompletesAMatchStaysBehind) {
  options.make_inline();
  const auto parts = fragments(to_port(9), udp(to_port(9), "hay, hay, needle and hay"), 16);
  const Route other{.destination_port = 9, .id = 2};
  const Traffic traffic =
      traffic_of({parts[0], parts[1], parts[1], fragments(other, udp(other, std::string(24, 'x')), 16)[1]});
  LiveRun live{rule(1, "drop udp", "content:\"needle\";"), just_now(traffic), options, {}};
  live.finish();
  EXPECT_EQ(live.blocked(), "2 3");
}

TEST_P(Live, EndsThatDisagreeCanClearUpTheirConnection) {
  options.make_inline();
  LiveRun live{
      "", just_now(diagram({"open", "> S 90000 0", "> R 500 0", "> S 90000 0 data", "< SA 7000 90001"})), options, {}};
  live.finish();
  EXPECT_EQ(live.blocked(), "6 7");
}

TEST_P(Live, UnderOverloadOnlyASensorThatFailsOpenLetsPacketsPassUnseen) {
  options.make_inline();
  const Traffic traffic = datagrams(std::vector<std::string>(100, "needle"));
  for (const bool fails_open : {false, true}) {
    options.live.fails_open = fails_open;
    LiveRun live{rule(1, "drop udp", "content:\"needle\";"), traffic, options, {.room = 80}};
    const Inspection seen = live.finish();
    EXPECT_EQ(live.counts().bypassed, fails_open ? 80U : 0U);
    EXPECT_EQ(live.counts().blocked, 100 - live.counts().bypassed);
    EXPECT_EQ(live.counts().blocked, seen.counts[Counter::packets]);
  }
}

TEST_P(Reload, AMessageMayBeginUnderOneSetOfRulesAndEndUnderAnother) {
  const Traffic traffic =
      diagram({"open", "> A 1 1 GET /nee", "< A 1 9", "> A 9 1 dle HTTP/1.0\r\n\r\n", "< A 1 25", "> A 25 1"});
  LiveRun live{rule(1, "alert tcp", "flags:A; flow:to_client;"), just_now(traffic), options, {}};
  live.send(5);
  live.reload(rule(2, "alert http", "http.uri; content:\"/needle\";"));
  EXPECT_EQ(live.finish().summary(), "1@5 2@8");
}

TEST_P(Reload, FlowsKeepTheirVariablesByName) {
  const auto on = [](u32 sid, const std::string& word, const std::string& keywords) {
    return rule(sid, "alert udp", "content:\"" + word + "\"; " + keywords);
  };
  const std::string kept =
      on(3, "one", "flowbits:set,kept; flowint:n,+,1; noalert;") + on(4, "two", "flowbits:isset,kept; flowint:n,==,2;");
  LiveRun live{
      on(1, "one", "flowbits:set,gone; flowint:old,+,5; noalert;") + on(2, "never", "flowbits:isset,gone;") + kept,
      datagrams({"one", "one", "two"}),
      options,
      {}};
  live.send(2);
  live.reload(kept + on(5, "never", "flowbits:set,new;") + on(6, "two", "flowbits:isset,new;"));
  EXPECT_EQ(live.finish().summary(), "4@3");
}

TEST_P(Reload, ThresholdsAndDroppedFlowsCarryOn) {
  const std::string counted =
      rule(2, "alert udp", "content:\"x\"; threshold:type threshold,track by_src,count 3,seconds 60;");
  LiveRun live{counted, datagrams({"x", "x", "x", "x"}), options, {}};
  live.send(2);
  live.reload(rule(1, "alert udp", "content:\"never\";") + counted);
  EXPECT_EQ(live.finish().summary(), "2@3");

  options.make_inline();
  LiveRun guard{rule(1, "drop tcp", "content:\"needle\";"),
                just_now(diagram({"open", "> A 1 1 needle", "> A 1 1 needle"})),
                options,
                {}};
  guard.send(4);
  guard.reload("");
  guard.finish();
  EXPECT_EQ(guard.blocked(), "4 5");
}

}  // namespace
}  // namespace baleen::test
