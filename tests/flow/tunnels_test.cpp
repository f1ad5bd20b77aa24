#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/same_result.hpp"
#include "support/mixed_traffic.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Tunnels);

// It takes an Ethernet frame without tags, and gives another.
using Wrap = std::function<std::string(const std::string&)>;

std::string ip_of(const std::string& ethernet) { return ethernet.substr(14); }
std::string type_of(const std::string& ethernet) { return ethernet.substr(12, 2); }
bool holds_ipv6(const std::string& ethernet) { return type_of(ethernet) == hex("86dd"); }
std::string ppp_of(const std::string& ethernet) {
  return hex(holds_ipv6(ethernet) ? "0057" : "0021") + ip_of(ethernet);
}
std::string behind(const std::string& ethernet, const char* shim) { return ethernet.substr(0, 12) + hex(shim); }

Route tunnel_route(u16 port = 0) { return {"203.0.113.1", "203.0.113.2", 50000, port}; }
std::string in_udp(u16 port, const std::string& payload) { return udp_frame(payload, tunnel_route(port)); }
std::string in_gre(const char* header, const std::string& payload) {
  return frame(tunnel_route(), {47, hex(header) + payload});
}
std::string in_vxlan(const std::string& f) { return in_udp(4789, hex("08000000 00002a00") + f); }
std::string in_ip(const Route& route, const std::string& f) {
  return frame(route, {static_cast<u8>(holds_ipv6(f) ? 41 : 4), ip_of(f)});
}

struct Wrapping {
  std::string name;
  Wrap wrap;
};

std::vector<Wrapping> wrappings() {
  using Frame = const std::string&;
  // clang-format off
  return {
      {"MPLS",           [](Frame f) { return behind(f, "8847 00010040 00020140") + ip_of(f); }},
      {"pseudowire",     [](Frame f) { return behind(f, "8847 00020140 00000000") + f; }},
      {"PPPoE",          [](Frame f) { return behind(f, "8864 1100 0001") + sized(2, ppp_of(f)); }},
      {"VN-Tag",         [](Frame f) { return behind(f, "8926 00000000") + f.substr(12); }},
      {"E-Tag",          [](Frame f) { return behind(f, "893f 000000000000") + f.substr(12); }},
      {"backbone",       [](Frame f) { return behind(f, "88e7 00000001") + f; }},
      {"SNAP",           [](Frame f) { return behind(f, "05dc aaaa03000000") + f.substr(12); }},
      {"in IPv4",        [](Frame f) { return in_ip(tunnel_route(), f); }},
      {"in IPv6",        [](Frame f) { return in_ip(ipv6_route(), f); }},
      {"GRE",            [](Frame f) { return in_gre("b000", type_of(f) + std::string(12, 'o') + ip_of(f)); }},
      {"GRE bridge",     [](Frame f) { return in_gre("0000 6558", f); }},
      {"PPTP",           [](Frame f) { return in_gre("3081 880b 00000001 00000002 00000003 ff03", ppp_of(f)); }},
      {"ERSPAN I",       [](Frame f) { return in_gre("0000 88be", f); }},
      {"ERSPAN II",      [](Frame f) { return in_gre("1000 88be 00000001 10000001 00000000", f); }},
      {"ERSPAN III",     [](Frame f) { return in_gre("1000 22eb 00000001 20000001 00000000 00000001 0000000000000000", f); }},
      {"VXLAN",          in_vxlan},
      {"Geneve",         [](Frame f) { return in_udp(6081, hex("0100 6558 00002a00 01020300") + f); }},
      {"GTP-U",          [](Frame f) { return in_udp(2152, hex("34ff") + sized(2, hex("00000001 00000085 01100100") + ip_of(f))); }},
  };
  // clang-format on
}

Traffic wrapped(Traffic traffic, const Wrap& wrap) {
  for (TimedFrame& frame : traffic.frames) frame.bytes = wrap(frame.bytes);
  return traffic;
}

const std::string web_rules =
    rule(1, "alert http", R"(http.uri; content:"/needle";)") + rule(2, "alert ip", R"(content:"needle";)");

Traffic web_visit(const Route& route = {}) { return conversation({http_get("/needle"), http_ok("")}, route); }

TEST_P(Tunnels, AnyTwoInAnyOrderHideNothing) {
  Traffic traffic;
  u16 sessions = 0;
  for (const Wrapping& inner : wrappings()) {
    for (const Wrapping& outer : wrappings()) {
      // A shim can only be carried where a link header is.
      const std::string sample = inner.wrap(udp_frame(""));
      const bool is_shim = type_of(sample) != hex("0800") && !holds_ipv6(sample);
      if (is_shim && outer.wrap(sample).find(sample.substr(12)) == std::string::npos) continue;
      Route route = sessions % 2 == 0 ? Route{} : ipv6_route();
      route.source_port = ++sessions;
      for (const TimedFrame& frame : web_visit(route).frames) traffic.add(outer.wrap(inner.wrap(frame.bytes)));
    }
  }
  const Inspection seen = run(web_rules, traffic);
  EXPECT_GT(sessions, 250);
  EXPECT_EQ(seen.count(1), sessions);
  EXPECT_EQ(seen.count(2), sessions) << "a tunnel's own payload is not inspected as well";
  EXPECT_EQ(seen.skipped(), "");
}

TEST_P(Tunnels, APseudowireNeedsNoControlWord) {
  Traffic traffic;
  for (const Route& route : {Route{}, ipv6_route(), Route{.vlans = {7}}})
    traffic.add(behind(udp_frame(""), "8847 00020140") + udp_frame("needle", route));
  EXPECT_EQ(run(rule(1, "alert udp", R"(content:"needle";)"), traffic).summary(), "1@1 1@2 1@3");
}

TEST_P(Tunnels, TeredoIsKnownByItsPortAndSize) {
  const std::string ipv6 = ip_of(udp_frame("needle", ipv6_route()));
  const std::string indications = hex("0001 0102 aa bbbb 0000000000000000 00  0000 111111111111");
  const Traffic traffic =
      traffic_of({in_udp(3544, ipv6), in_udp(3544, indications + ipv6), in_udp(3544, ipv6 + "x"), in_udp(3545, ipv6)});
  const std::string rules =
      rule(1, "alert ipv6", R"(content:"needle";)") + rule(2, "alert ipv4", R"(content:"needle";)");
  EXPECT_EQ(run(rules, traffic).summary(), "1@1 1@2 2@3 2@4");
  options.engine.tunnels.teredo.any = true;
  EXPECT_EQ(run(rules, traffic).summary(), "1@1 1@2 2@3 1@4");
}

TEST_P(Tunnels, AlertsNameTheOutermostPacketAndComeBeforeItsOwn) {
  const Inspection seen = run(rule(1, "alert ip", "ttl:>0;"), traffic_of({in_vxlan(in_ip({}, udp_frame("x")))}));
  std::vector<std::string> sources;
  std::istringstream lines{seen.eve};
  for (std::string line; std::getline(lines, line);) sources.push_back(nlohmann::json::parse(line).at("pkt_src"));
  EXPECT_THAT(sources, testing::ElementsAre("ipv4 tunnel", "vxlan encapsulation", "wire/pcap"));
  EXPECT_THAT(seen.eve,
              testing::HasSubstr(R"("tunnel":{"src_ip":"203.0.113.1","src_port":50000,"dest_ip":"203.0.113.2",)"
                                 R"("dest_port":4789,"proto":"UDP","depth":2,"pcap_cnt":1,)"));
}

TEST_P(Tunnels, DepthTellsFlowsApart) {
  const Traffic traffic = traffic_of({udp_frame("a"), in_vxlan(udp_frame("b", Route{}.reversed()))});
  const std::string answered = rule(1, "alert udp", "flow:established;");
  EXPECT_EQ(run(answered, traffic).summary(), "");
  options.engine.flow.depth_in_key = false;
  EXPECT_EQ(run(answered, traffic).summary(), "1@2");
}

TEST_P(Tunnels, WhatIsNotOpenedIsInspectedAsItIs) {
  std::string deep = udp_frame("needle");
  for (u32 depth = 0; depth < 7; ++depth) deep = in_vxlan(deep);
  const Traffic traffic = traffic_of({deep, in_vxlan(deep), in_udp(4789, "needle"), in_vxlan("a needle, not a frame")});
  const Inspection seen = run(web_rules, traffic);
  EXPECT_EQ(seen.summary(), "2@1 2@2 2@3 2@4");
  EXPECT_EQ(seen.skipped(), "tunnel_too_deep=1");
}

// The tunnel's own datagrams are fragmented too, and its ends say nothing of the lanes that own what it carries.
TEST_P(Tunnels, GiveTheAlertsOfThePlainTrafficWhateverTheLanes) {
  const Traffic plain = mixed_traffic(7, 60);
  Traffic traffic;
  Route route = tunnel_route(4789);
  for (const TimedFrame& frame : plain.frames) {
    ++route.id;
    const Transport datagram = udp(route, hex("08000000 00002a00") + frame.bytes);
    const auto parts =
        datagram.bytes.size() > 400 ? fragments(route, datagram, 400) : std::vector{test::frame(route, datagram)};
    for (const std::string& part : parts) traffic.frames.push_back({part, frame.time_us});
  }
  options.engine.checksums = ChecksumPolicy::validate;
  Options one_lane = options;
  one_lane.engine.backend = BackendChoice::cpu;
  one_lane.set_lanes(1);
  const Inspection reference = inspect(mixed_rules(), pcap(traffic), one_lane);
  const Inspection untunnelled = inspect(mixed_rules(), pcap(plain), one_lane);
  for (u32 sid = 1; sid <= mixed_rule_count; ++sid) {
    // A malformed frame is inspected as the tunnel's own payload.
    const auto is_inner = [&](const SeenAlert& alert) {
      return alert.sid == sid && alert.client_port != route.source_port;
    };
    EXPECT_EQ(std::ranges::count_if(reference.alerts, is_inner), untunnelled.count(sid)) << sid;
  }

  options.set_lanes(3);
  expect_same(run(mixed_rules(), traffic), reference, "3 lanes");
  options.engine.gpus = {0, 0};
  options.engine.batch_size = 16 * kib;
  expect_same(run(mixed_rules(), traffic), reference, "one card as two, 16 KiB");
}

TEST_P(Tunnels, TheSampleOfChecksumsLooksInside) {
  const Traffic traffic = traffic_of(std::vector(1100, in_vxlan(frame({}, tcp({}, {"S!"})))));
  const Inspection seen = run(web_rules, traffic);
  EXPECT_TRUE(seen.gave_up_checksums);
  EXPECT_EQ(seen.counts[Counter::tcp_checksum_bad], 1000);
}

TEST_P(Tunnels, SerialLinksAreDecoded) {
  const auto cisco = [](const std::string& f) { return hex("0f00") + f.substr(12); };
  const std::pair<u16, Wrap> links[] = {
      {9, ppp_of},  {50, [](const std::string& f) { return hex("ff03") + ppp_of(f); }},
      {50, cisco},  {51, [](const std::string& f) { return hex("1100 0001") + sized(2, ppp_of(f)); }},
      {104, cisco},
  };
  for (const auto& [type, wrap] : links)
    EXPECT_EQ(inspect(web_rules, pcap(wrapped(web_visit(), wrap), {.link_type = type}), options).count(1), 1) << type;
}

}  // namespace
}  // namespace baleen::test
