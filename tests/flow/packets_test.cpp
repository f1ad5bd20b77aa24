#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Packets);

const std::string needle_rule = rule(1, "alert ip", R"(content:"needle";)");

TEST_P(Packets, MalformedOnesAreCountedAndTheRunGoesOn) {
  const std::string udp4 = udp_frame("hi");
  const std::string udp6 = udp_frame("hi", ipv6_route());
  const std::string tcp4 = frame({}, tcp({}, {"S"}));
  constexpr u32 ip = 14;
  constexpr u32 transport = ip + 20;
  // clang-format off
  const struct { const char* name; std::string frame; const char* skipped; } cases[] = {
      {"empty",                  "",                                              "link_header_cut=1"},
      {"Ethernet cut",           udp4.substr(0, 13),                              "link_header_cut=1"},
      {"VLAN tag cut",           udp_frame("hi", {.vlans = {1}}).substr(0, 17),   "link_header_cut=1"},
      {"four VLAN tags",         udp_frame("hi", {.vlans = {1, 2, 3, 4}}),        "vlan_too_deep=1"},
      {"ARP",                    patched(udp4, 12, hex("0806")),                  "not_ip=1"},
      {"IPv4 header cut",        udp4.substr(0, ip + 19),                         "ip_header_invalid=1"},
      {"IPv4 version 5",         patched(udp4, ip, hex("55")),                    "ip_header_invalid=1"},
      {"IPv4 header under 20",   patched(udp4, ip, hex("44")),                    "ip_header_invalid=1"},
      {"IPv4 header over total", patched(udp4, ip, hex("4f")),                    "ip_header_invalid=1"},
      {"IPv4 payload cut",       udp4.substr(0, udp4.size() - 1),                 "ip_payload_cut=1"},
      {"IPv6 header cut",        udp6.substr(0, ip + 39),                         "ip_header_invalid=1"},
      {"IPv6 version 4",         patched(udp6, ip, hex("40")),                    "ip_header_invalid=1"},
      {"IPv6 payload cut",       udp6.substr(0, udp6.size() - 1),                 "ip_payload_cut=1"},
      {"IPv6 extension cut",     frame(ipv6_route(), {60, hex("11 01 000000000000")}), "ipv6_extension_invalid=1"},
      {"unknown protocol",       frame({}, {253, "hi"}),                          "transport_unknown=1"},
      {"TCP header cut",         frame({}, {6, std::string(19, 'P')}),            "tcp_header_invalid=1"},
      {"TCP header under 20",    patched(tcp4, transport + 12, hex("40")),        "tcp_header_invalid=1"},
      {"TCP options cut",        patched(tcp4, transport + 12, hex("60")),        "tcp_header_invalid=1"},
      {"TCP option of size 0",   frame({}, tcp({}, {.flags = "S", .options = hex("0200 0000")})), ""},
      {"UDP header cut",         frame({}, {17, hex("c001 0035 00")}),            "udp_header_invalid=1"},
      {"UDP length under 8",     patched(udp4, transport + 4, hex("0007")),       "udp_header_invalid=1"},
      {"UDP payload cut",        patched(udp4, transport + 4, hex("000b")),       "udp_header_invalid=1"},
      {"ICMP header cut",        frame({}, {1, hex("0800 00")}),                  "icmp_header_invalid=1"},
      {"fragment past 64 KiB",   patched(udp4, ip + 6, hex("1fff")),              "fragment_invalid=1 datagram_incomplete=1"},
  };
  // clang-format on
  for (const auto& c : cases) {
    const Inspection seen = run(needle_rule, traffic_of({c.frame, udp_frame("needle")}));
    EXPECT_EQ(seen.skipped(), c.skipped) << c.name;
    EXPECT_EQ(seen.summary(), "1@2") << c.name;
  }
}

TEST_P(Packets, ThePayloadIsFoundUnderEveryHeader) {
  Route extended = ipv6_route();
  extended.ipv6_extensions = {0, 43, 60};
  const Traffic traffic = traffic_of({
      udp_frame("needle") + "padding",
      udp_frame("needle", {.vlans = {1, 2, 3}}),
      udp_frame("needle", {.ipv4_options = hex("01010100")}),
      udp_frame("needle", extended) + "padding",
      frame({}, icmp({}, 8, 0, "needle")),
      frame(extended, icmp(extended, 128, 0, "needle")),
      frame(extended, tcp(extended, {.flags = "A", .options = hex("01010101")}, "needle")),
  });
  const Inspection seen = run(rule(1, "alert ip", R"(content:"needle"; dsize:6;)"), traffic);
  EXPECT_EQ(seen.summary(), "1@1 1@2 1@3 1@4 1@5 1@6 1@7");
  EXPECT_EQ(seen.skipped(), "tcp_no_session=1");
}

TEST_P(Packets, FragmentsAreJoined) {
  constexpr i32 wait_too_long = -1;
  // clang-format off
  const struct { const char* name; std::vector<i32> order; const char* alerts; const char* skipped; } cases[] = {
      {"in order",    {0, 1, 2},                "1@3", ""},
      {"backwards",   {2, 1, 0},                "1@3", ""},
      {"repeated",    {1, 1, 2, 0},             "1@4", ""},
      {"one missing", {0, 2},                   "",    "datagram_incomplete=1"},
      {"one late",    {0, 1, wait_too_long, 2}, "",    "datagram_incomplete=2"},
  };
  // clang-format on
  for (const Route& route : {Route{}, ipv6_route()}) {
    const std::vector<std::string> parts = fragments(route, udp(route, "12345needle7890"), 8);
    for (const auto& c : cases) {
      Traffic traffic;
      for (const i32 part : c.order) part == wait_too_long ? traffic.wait(62) : traffic.add(parts[part]);
      const Inspection seen = run(needle_rule, traffic);
      EXPECT_EQ(seen.summary(), c.alerts) << c.name << " from " << route.source;
      EXPECT_EQ(seen.skipped(), c.skipped) << c.name << " from " << route.source;
    }
  }
}

TEST_P(Packets, UnreachableBelongsToTheFlowThatItQuotes) {
  const Route from_router{"198.51.100.1", "10.0.0.1"};
  const std::string rules = rule(1, "alert icmp", "flow:to_client;") + rule(2, "alert icmp", "itype:3;");
  for (const std::string& sent : {udp_frame("x"), frame({}, tcp({}, {"S"}))}) {
    const std::string error = frame(from_router, icmp(from_router, 3, 1, sent.substr(14, 28)));
    const Inspection seen = run(rules, traffic_of({error, sent, error}));
    EXPECT_EQ(seen.summary(), "2@1 1@3 2@3");
    EXPECT_EQ(seen.counts[Counter::flows], 1U);
  }
}

TEST_P(Packets, EspAndSctpHaveFlows) {
  const Transport esp{50, hex("00000001 00000001") + "needle"};
  const Transport sctp{132, hex("1388 0050 00000000 00000000") + "needle"};
  const Traffic traffic = traffic_of({frame({}, esp), frame({}, esp), frame({}, sctp), frame({}, sctp)});
  expect_alerts(traffic, "alert ip", {{2, ""}, {4, R"(content:"needle"; dsize:6;)"}});
  expect_alerts(traffic, "alert sctp any 5000 -> any 80", {{1, ""}});
}

TEST_P(Packets, FlowsAreKeyedByVlanAndExpireByPacketTime) {
  Traffic traffic = traffic_of({udp_frame("a"), udp_frame("other flow", {.vlans = {5}})});
  traffic.wait(29);
  traffic.add(udp_frame("answered in time", Route{}.reversed()));
  traffic.wait(299);
  traffic.add(udp_frame("still the first flow"));
  traffic.wait(302);
  traffic.add(udp_frame("a new flow"));
  const Inspection seen = run(rule(1, "alert udp", "flow:established;"), traffic);
  EXPECT_EQ(seen.summary(), "1@3 1@4");
  EXPECT_EQ(seen.counts[Counter::flows], 3U);
}

}  // namespace
}  // namespace baleen::test
