#include "output/eve/stats.hpp"
#include "output/eve_test.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveAlerts);

TEST_P(EveAlerts, OnAResponseKnowTheRequest) {
  options.engine.batch_size = 4 * kib;
  options.output.eve[0].alert.http_body_printable = true;
  const std::string body = std::string(9000, 'x') + "evil";
  const Traffic traffic = conversation({http_get("/first"), http_ok("fine"), http_get("/second"), http_ok(body)});
  const std::string rules = rule(1, "alert http", "file.data; content:\"evil\";");
  const std::vector<std::string> pointers{"/tx_id", "/http/url", "/http/status", "/files/0/size",
                                          "/http/http_response_body_printable"};
  EXPECT_EQ(columns(run(rules, traffic), "alert", pointers), "1 /second 200 9004 " + body);
  options.output.eve[0].alert.app_layer = false;
  EXPECT_EQ(columns(run(rules, traffic), "alert", pointers), "1 - - - -");
}

TEST_P(EveAlerts, OnDnsHaveTheMessage) {
  const Inspection seen =
      run(rule(1, "alert dns", "dns.query; content:\"a\";"), traffic_of({udp_frame(dns_query("a.test"), to_port(53))}));
  EXPECT_EQ(columns(seen, "alert", {"/dns/type", "/dns/queries/0/rrname"}), "request a.test");
}

TEST_P(EveAlerts, HaveThePayloadOfTheirPacketOrStream) {
  EveAlertSettings& alert = options.output.eve[0].alert;
  alert.payload = alert.payload_printable = alert.payload_length = true;
  const std::vector<std::string> pointers{"/payload_printable", "/payload_length", "/stream"};
  const Inspection datagram = run(rule(1, "alert udp", "content:\"a\";"), traffic_of({udp_frame("a\x01\"")}));
  EXPECT_EQ(columns(datagram, "alert", pointers), "a.\" 3 0");
  EXPECT_EQ(columns(datagram, "alert", {"/payload"}), "YQEi");

  const std::string rules = rule(1, "alert tcp-stream", "content:\"late\";");
  const Traffic with_gap = diagram({"open", "> A 1 1 early", "> A 10 1 late"});
  EXPECT_EQ(columns(run(rules, with_gap), "alert", pointers), "early[4 bytes missing]late 13 1");
  alert.payload_limit = 6;
  EXPECT_EQ(columns(run(rules, conversation({"late and long"})), "alert", pointers), "late a 6 1");
}

TEST_P(EveAlerts, HaveTheFlowbitsOfTheirMoment) {
  options.output.eve[0].flows = true;
  const RuleSet rules = compile_rules(
      {{"test.rules", rule(1, "alert udp", "content:\"set\"; flowbits:set,seen; noalert;") +
                          rule(2, "alert udp", "content:\"id\"; flowbits:unset,seen; flowbits:set,traffic/id/shop;") +
                          rule(3, "alert udp", "content:\"look\";")}},
      options.rules);
  const Traffic traffic = traffic_of({udp_frame("look"), udp_frame("set"), udp_frame("look"), udp_frame("id")});
  const Inspection seen = inspect(rules, pcap(traffic), options);
  EXPECT_EQ(columns(seen, "alert", {"/metadata/flowbits/0", "/traffic/id/0"}), "- -, seen -, - shop");
  EXPECT_EQ(columns(seen, "flow", {"/traffic/id/0"}), "shop");
}

TEST_P(EveAlerts, HaveTheLinkAddresses) {
  options.output.eve[0].ethernet = true;
  std::string bytes = udp_frame("a");
  bytes.replace(0, 12, hex("0102030405f6 0a0b0c0d0e0f"));
  EXPECT_EQ(columns(run(rule(1, "alert udp", "content:\"a\";"), traffic_of({bytes})), "alert",
                    {"/ether/src_mac", "/ether/dest_mac", "/ether/ether_type"}),
            "0a:0b:0c:0d:0e:0f 01:02:03:04:05:f6 2048");
}

TEST(EveStats, HaveTheCountersUnderSuricatasNames) {
  RunStats stats{.alerts = 3, .first_time_us = 1'000'000, .last_time_us = 8'000'000};
  stats.counts[Counter::packets] = 10;
  stats.counts[Counter::flows] = 2;
  stats.counts[Counter::stream_gap] = 5;
  EXPECT_EQ(columns({.eve = eve_stats_line({.sensor_name = "edge"}, stats)}, "stats",
                    {"/host", "/stats/uptime", "/stats/decoder/pkts", "/stats/flow/total", "/stats/detect/alert",
                     "/stats/skipped/stream_gap"}),
            "edge 7 10 2 3 5");
}

}  // namespace
}  // namespace baleen::test
