#include "output/eve_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveFlows);

TEST_P(EveFlows, AreNotWrittenUnlessAskedFor) {
  EXPECT_EQ(run("", conversation({http_get("/"), http_ok("a")})).eve, "");
}

TEST_P(EveFlows, SumUpAConnection) {
  options.output.eve[0].flows = true;
  const Traffic traffic = conversation({http_get("/"), http_ok("a")}, {.vlans = {7}});
  const Inspection seen = run(rule(1, "alert http", "http.method; content:\"GET\";"), traffic);
  EXPECT_EQ(columns(seen, "flow",
                    {"/src_ip", "/dest_port", "/vlan", "/app_proto", "/flow/state", "/flow/reason", "/flow/alerted",
                     "/flow/tx_cnt", "/tcp/syn", "/tcp/fin", "/tcp/rst", "/tcp/state"}),
            "10.0.0.1 80 [7] http closed shutdown true 1 true true - closed");
  const Json flow = records_in(seen, "flow").at(0).at("flow");
  EXPECT_EQ(flow.at("pkts_toserver").get<size_t>() + flow.at("pkts_toclient").get<size_t>(), traffic.frames.size());
  EXPECT_EQ(columns(seen, "flow", {"/flow_id"}), columns(seen, "alert", {"/flow_id"}));
}

TEST_P(EveFlows, SayWhyTheyEnded) {
  options.output.eve[0].flows = true;
  Traffic traffic;
  traffic.add(udp_frame("unanswered"));
  traffic.wait(100);
  Connection{traffic}.open().close();
  Connection{traffic, {}, 77'000, 99'000}.open();
  EXPECT_EQ(columns(run("", traffic), "flow", {"/proto", "/flow/state", "/flow/reason"}),
            "UDP new timeout, TCP closed tcp_reuse, TCP established shutdown");
}

TEST_P(EveFlows, ComeOnceEachWhenMemoryRunsOut) {
  options.output.eve[0].flows = true;
  options.set_lanes(1);
  options.alter_plan = [](Plan& plan) { plan.flows = 64; };
  Traffic traffic;
  for (u16 port = 1; port <= 300; ++port) traffic.add(udp_frame("a", to_port(port)));
  const Inspection seen = run("", traffic);
  const Json flows = records_in(seen, "flow");
  EXPECT_EQ(flows.size(), 300U);
  EXPECT_EQ(flows.at(0).at("flow").at("reason"), "forced");
}

TEST_P(EveFlows, CoverIcmpSctpAndEsp) {
  options.output.eve[0].flows = true;
  const Route there;
  const Route back = there.reversed();
  const Traffic traffic = traffic_of(
      {frame(there, icmp(there, 8, 0, "")), frame(back, icmp(back, 0, 0, "")), frame(back, icmp(back, 8, 0, "")),
       frame(there, {132, hex("0007 0009 00000000 00000000")}), frame(there, {50, hex("00000102 00000001")})});
  EXPECT_EQ(columns(run("", traffic), "flow",
                    {"/proto", "/src_ip", "/icmp_type", "/response_icmp_type", "/dest_port", "/spi"}),
            "ICMP 192.0.2.1 8 - - -, SCTP 10.0.0.1 - - 9 -, ESP 10.0.0.1 - - - 258, ICMP 10.0.0.1 8 0 - -");
}

TEST_P(EveFlows, CoverTheCarrierOfIpInIp) {
  options.output.eve[0].flows = true;
  const Transport inner{4, udp_frame("a").substr(14)};
  const Inspection seen = run("", traffic_of({frame(ipv6_route(), inner), frame({}, inner)}));
  EXPECT_EQ(columns(seen, "flow", {"/proto", "/ip_v", "/flow/pkts_toserver"}), "IP-in-IP 6 1, IP-in-IP 4 1, UDP 4 2");
}

TEST_P(EveFlows, FollowTheSettingsOfTheKey) {
  options.output.eve[0].flows = true;
  const Traffic traffic = traffic_of({udp_frame("a", {.vlans = {1}}), udp_frame("b", {.vlans = {2}})});
  EXPECT_EQ(columns(run("", traffic), "flow", {"/vlan", "/flow/pkts_toserver"}), "[1] 1, [2] 1");
  options.engine.flow.vlan_in_key = false;
  EXPECT_EQ(columns(run("", traffic), "flow", {"/vlan", "/flow/pkts_toserver"}), "[1] 2");
}

TEST_P(EveFlows, TellWhatTheRulesDid) {
  options.output.eve[0].flows = true;
  const Traffic traffic = traffic_of({udp_frame("a", to_port(1)), udp_frame("a", to_port(2))});
  const std::string rules =
      rule(1, "pass ip any any -> any 1", "") +
      rule(2, "alert udp", "content:\"a\"; threshold:type both, track by_src, count 9, seconds 9;");
  EXPECT_EQ(columns(run(rules, traffic), "flow", {"/flow/action", "/flow/alerted"}), "pass false, - false");
}

TEST_P(EveFlows, AsNetflowHaveALineForEachDirection) {
  options.output.eve[0].netflows = options.output.eve[0].ethernet = true;
  const Traffic traffic = traffic_of(
      {udp_frame("a", {.hop_limit = 9}), udp_frame("b", {.hop_limit = 60}), udp_frame("c", Route{}.reversed())});
  const Inspection seen = run("", traffic);
  EXPECT_EQ(columns(seen, "netflow", {"/src_port", "/netflow/pkts", "/netflow/min_ttl", "/netflow/max_ttl"}),
            "40000 2 9 60, 80 1 64 64");
  const Json lines = records_in(seen, "netflow");
  EXPECT_EQ(lines.at(0).at("ether").at("src_macs"), lines.at(1).at("ether").at("dest_macs"));
}

}  // namespace
}  // namespace baleen::test
