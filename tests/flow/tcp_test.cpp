#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Tcp);

const std::string stream_rule = rule(1, "alert tcp", R"(flow:established; content:"needle";)");

struct Exchange {
  const char* name;
  std::vector<std::string> packets;
  const char* alerts;
  const char* skipped = "";
};

void expect_exchanges(const Options& options, const std::vector<Exchange>& exchanges) {
  for (const Exchange& exchange : exchanges) {
    const Inspection seen = inspect(stream_rule, pcap(diagram(exchange.packets)), options);
    EXPECT_EQ(seen.summary(), exchange.alerts) << exchange.name;
    EXPECT_EQ(seen.skipped(), exchange.skipped) << exchange.name;
  }
}

// clang-format off
TEST_P(Tcp, TheLastPacketOfAHandshakeIsEstablishedIfItHasData) {
  const std::string established = rule(1, "alert tcp", "flow:established; flags:A;");
  EXPECT_EQ(run(established, diagram({"> S 0 0", "< SA 0 1", "> A 1 1"})).summary(), "");
  EXPECT_EQ(run(established, diagram({"> S 0 0", "< SA 0 1", "> A 1 1 data"})).summary(), "1@3");
}

TEST_P(Tcp, Handshakes) {
  expect_exchanges(options, {
      {"plain",            {"> S 0 0", "< SA 0 1", "> A 1 1", "> A 1 1 needle"},                          "1@end"},
      {"repeated",         {"> S 0 0", "> S 0 0", "< SA 0 1", "< SA 0 1", "> A 1 1", "> A 1 1 needle"},   "1@end"},
      {"last ACK missed",  {"> S 0 0", "< SA 0 1", "> A 1 1 needle"},                                     "1@end"},
      {"split",            {"> S 0 0", "< S 0 0", "> SA 0 1", "< A 1 1", "> A 1 1 needle"},               "1@end"},
      {"data on the SYN",  {"> S 0 0 nee", "< SA 0 4", "> A 4 1 dle"},                                    "1@end"},
      {"refused, then tried again",
                           {"> S 0 0", "< RA 0 1", "> S 0 0", "< SA 0 1", "> A 1 1 needle"},              "1@end"},
      {"none",             {"> A 1 1 needle", "< A 1 7"},                             "", "tcp_no_session=2"},
      {"wrong answer",     {"> S 0 0", "< SA 0 99", "> A 1 1 needle"},                "", "tcp_unacceptable=2"},
  });
}

TEST_P(Tcp, PassiveReassembly) {
  expect_exchanges(options, {
      {"rides on the sender's next packet",
                           {"open", "> A 1 1 needle", "< A 1 7", "> FA 7 1"},                             "1@6"},
      {"from the server",  {"open", "< A 1 1 nee", "< A 4 1 dle", "> A 1 7", "< FA 7 1"},                 "1@7"},
      {"reordered",        {"open", "> A 4 1 dle", "> A 1 1 nee", "< A 1 7", "> FA 7 1"},                 "1@7"},
      {"retransmitted",    {"open", "> A 1 1 needle", "> A 1 1 needle", "< A 1 7", "> FA 7 1"},           "1@7"},
      {"the first wins",   {"open", "> A 1 1 nee", "> A 1 1 XXXdle", "< A 1 7", "> FA 7 1"},              "1@7"},
      {"the second loses", {"open", "> A 1 1 XXX", "> A 1 1 needle", "< A 1 7", "> FA 7 1"},              ""},
      {"sides stay apart", {"open", "> A 1 1 nee", "< A 1 4 dle", "> A 4 4"},                             ""},
      {"after a gap",      {"open", "> A 6 1 needle", "< A 1 12", "> FA 12 1"},       "1@6", "stream_gap=5"},
      {"across a gap",     {"open", "> A 1 1 nee", "> A 9 1 dle", "< A 1 12", "> FA 12 1"}, "", "stream_gap=5"},
      {"beyond the window", {"open", "> A 1 1 nee", "> A 900000 1 dle"},              "", "tcp_unacceptable=1"},
      {"forged reset",     {"open", "> A 1 1 nee", "> R 900000 0", "> A 4 1 dle"},    "1@end", "tcp_unacceptable=1"},
      {"bad checksum",     {"open", "> A 1 1 nee", "> A! 4 1 XXX", "> A 4 1 dle"},    "1@end", "tcp_checksum_bad=1"},
      {"a packet left out is inspected alone",
                           {"open", "> A! 1 1 needle"},                               "1@4", "tcp_checksum_bad=1"},
  });
}

TEST_P(Tcp, OneSided) {
  const std::vector<std::string> client_only{"> S 0 0", "> A 1 1", "> A 1 1 nee", "> A 4 900000 dle", "> FA 7 900000"};
  expect_exchanges(options, {{"not followed unless asked", client_only, "", "tcp_unacceptable=4"}});
  options.engine.flow.one_sided = true;
  expect_exchanges(options, {
      {"the client alone",  client_only,                                                                  "1@5"},
      {"the server alone",  {"< SA 0 1", "< A 1 50 nee", "< A 4 50 dle", "< FA 7 50"},                    "1@4"},
      {"reordered",         {"> S 0 0", "> A 1 1", "> A 4 1 dle", "> A 1 1 nee", "> FA 7 1"},             "1@5"},
      {"no handshake",      {"> A 1 1 nee", "> A 4 1 dle"},                           "", "tcp_no_session=2"},
      {"both after all",    {"open", "> A 1 1 needle", "> FA 7 1"},                                       "1@end"},
  });
}

TEST_P(Tcp, TimeoutsAndPortReuse) {
  expect_exchanges(options, {
      {"idle, but in time", {"open", "> A 1 1 nee", "wait 599", "> A 4 1 dle"},                           "1@end"},
      {"idle too long",     {"open", "> A 1 1 nee", "wait 602", "> A 4 1 dle"},       "", "tcp_no_session=1"},
      {"slow handshake",    {"> S 0 0", "wait 62", "< SA 0 1", "> A 1 1 needle"},     "", "tcp_no_session=2"},
      {"ports used again",  {"open", "> FA 1 1", "< FA 1 2", "> A 2 2",
                             "> S 70000 0", "< SA 80000 70001", "> A 70001 80001 needle"},                "1@end"},
      {"no match across connections",
                            {"open", "> FA 1 1 nee", "< FA 1 5", "> A 5 2",
                             "> S 70000 0", "< SA 80000 70001", "> A 70001 80001 dle"},                   ""},
      {"a stray SYN changes nothing",
                            {"open", "> A 1 1 nee", "> S 70000 0", "> A 4 1 dle"},    "1@end", "tcp_unacceptable=1"},
  });
}

TEST_P(Tcp, InlineReassembly) {
  options.make_inline();
  expect_exchanges(options, {
      {"at once",          {"open", "> A 1 1 needle"},                                                    "1@4"},
      {"once whole",       {"open", "> A 4 1 dle", "> A 1 1 nee"},                                        "1@5"},
      {"again while in the window",
                           {"open", "> A 1 1 needle", "> A 7 1 more"},                                    "1@4 1@5"},
      {"no handshake",     {"> A 1 1 needle"},                        "", "tcp_no_session=1 sessionless_dropped=1"},
  });
}

TEST_P(Tcp, Midstream) {
  options.engine.flow.midstream = true;
  expect_exchanges(options, {
      {"from data",        {"> A 1 1 nee", "> A 4 1 dle", "< A 1 7", "> FA 7 1"},                         "1@4"},
      {"from the answer",  {"< SA 0 1", "> A 1 1 nee", "> A 4 1 dle", "< A 1 7", "> FA 7 1"},             "1@5"},
  });
}

TEST_P(Tcp, Depth) {
  options.engine.flow.stream_depth = 8;
  expect_exchanges(options, {
      {"within",           {"open", "> A 1 1 12nee", "> A 6 1 dle"},                                      "1@end"},
      {"a byte beyond",    {"open", "> A 1 1 123nee", "> A 7 1 dle"},                 "", "stream_depth=1"},
      {"later packets are inspected alone",
                           {"open", "> A 1 1 12345678", "> A 9 1 needle"},            "1@5", "stream_depth=6"},
  });
}
// clang-format on

TEST_P(Tcp, OneWrongTimeStampEndsNoOtherFlow) {
  Traffic traffic = diagram({"open", "> A 1 1 nee", "> A 4 1 dle"});
  traffic.frames.insert(traffic.frames.end() - 1, {udp_frame("x"), traffic.now_us + 3'600'000'000});
  EXPECT_EQ(run(stream_rule, traffic).summary(), "1@end");
}

TEST_P(Tcp, ChecksumsAreGivenUpWhenManyAreBad) {
  const struct {
    ChecksumPolicy policy;
    u32 bad_of_1000;
    bool alerts;
  } cases[] = {{ChecksumPolicy::automatic, 100, false},
               {ChecksumPolicy::automatic, 101, true},
               {ChecksumPolicy::validate, 101, false},
               {ChecksumPolicy::ignore, 0, true}};
  for (const auto& c : cases) {
    Traffic traffic;
    for (u32 i = 0; i < 1000; ++i) traffic.add(frame(to_port(1), tcp(to_port(1), {i < c.bad_of_1000 ? "S!" : "S"})));
    for (const TimedFrame& late : diagram({"open", "> A! 1 1 nee", "> A! 4 1 dle"}).frames) traffic.add(late.bytes);
    options.engine.checksums = c.policy;
    const Inspection seen = run(stream_rule, traffic);
    EXPECT_EQ(seen.count(1), c.alerts ? 1U : 0U) << c.bad_of_1000;
    EXPECT_EQ(seen.gave_up_checksums, c.alerts && c.policy == ChecksumPolicy::automatic) << c.bad_of_1000;
  }
}

TEST_P(Tcp, RulesSeeThePacketTheStreamOrBoth) {
  const Traffic traffic = diagram({"open", "> A 1 1 whole sp", "> A 9 1 lit whole", "< A 1 18", "> FA 18 1"});
  // clang-format off
  expect_alerts(traffic, "alert tcp", {
      {1, R"(content:"whole";)"},
      {1, R"(content:"split";)"},
      {2, R"(content:"whole"; flow:no_stream;)"},
      {0, R"(content:"split"; flow:no_stream;)"},
      {0, R"(content:"split"; dsize:>0;)"},
      {2, R"(content:"whole"; depth:5;)"},
      {1, R"(content:"whole"; depth:5; flow:only_stream;)"},
      {1, R"(content:"lit"; startswith;)"},
  });
  // clang-format on
}

BALEEN_ENGINE_SUITE(Segmentation);

std::vector<u32> alerts_by_connection(const Inspection& seen, u32 connections) {
  std::vector<u32> counts(connections);
  for (const SeenAlert& alert : seen.alerts) ++counts.at(alert.client_port - 10000);
  return counts;
}

TEST_P(Segmentation, NoWayOfCuttingLosesAnAlert) {
  constexpr u32 connections = 40;
  const std::string filler = Random{1}.text(3000);
  // clang-format off
  const struct { u16 port; std::string request; std::string response; const char* keywords; } cases[] = {
      {7000, filler + "one needle, two" + filler, "", R"(content:"needle"; content:"two"; within:5;)"},
      {7000, "?", filler + "id=4711;" + filler, R"(content:"id="; pcre:"/^\d{4}\;/R";)"},
      {80, http_get("/a/../%6eeedle", "User-Agent: probe\r\n"), http_ok(""),
       R"(http.uri; content:"/needle"; http.user_agent; content:"probe";)"},
      {80, http_get("/1") + http_post("/2", filler + "needle"), http_ok("") + http_ok(""),
       R"(http.request_body; content:"needle"; endswith;)"},
      {80, http_get("/"), http_ok_chunked(packed(filler + "needle"), 100, "Content-Encoding: gzip\r\n"),
       R"(file.data; content:"needle";)"},
      {53, sized(2, dns_query("ok.test")) + sized(2, dns_query("bad.test")), "", R"(dns.query; content:"bad.test";)"},
      {443, tls_client_hello("bad.test"), "", R"(tls.sni; content:"bad.test";)"},
      {443, tls_client_hello("a.test"), tls_server_flight(certificate("bad.test"), 90),
       R"(tls.cert_subject; content:"CN=bad.test";)"},
  };
  // clang-format on
  Options inline_options = options;
  inline_options.make_inline();
  Random random{2};
  for (const auto& c : cases) {
    Traffic traffic;
    for (u32 i = 0; i < connections; ++i) {
      Route route = i % 3 == 0 ? ipv6_route() : Route{"10.0.0." + std::to_string(i)};
      route.source_port = 10000 + i;
      route.destination_port = c.port;
      route.id = i * 1000;
      const u32 client_initial = i % 2 == 0 ? max_u32 - random.below(c.request.size()) : i;
      const u32 server_initial = max_u32 - random.below(c.response.size() + 1);
      Connection connection{traffic, route, client_initial, server_initial};
      connection.open().send_unruly(from_client, c.request, random).send_unruly(from_server, c.response, random);
      if (i % 4 != 0) connection.close();
    }
    const std::string rules = rule(1, "alert tcp", c.keywords);
    options.engine.batch_size = random.pick({4 * kib, 64 * kib});
    EXPECT_EQ(alerts_by_connection(run(rules, traffic), connections), std::vector<u32>(connections, 1)) << c.keywords;
    for (const u32 count : alerts_by_connection(inspect(rules, pcap(traffic), inline_options), connections))
      EXPECT_GE(count, 1U) << "inline: " << c.keywords;
  }
}

TEST_P(Segmentation, AMatchAcrossTwoChunksIsFoundOnce) {
  constexpr u32 connections = 16;
  const u32 chunk_size = options.proto.chunk_size_to_server;
  Traffic traffic;
  for (u32 i = 0; i < connections; ++i) {
    const std::string data = patched(std::string(3 * chunk_size, '.'), chunk_size - 12 + i, "needle 42");
    Connection{traffic, {.source_port = static_cast<u16>(10000 + i)}}.open().send(from_client, data, 640).close();
  }
  for (const char* keywords :
       {R"(content:"needle";)", R"(content:"need"; content:"42"; distance:3; within:2;)", R"(pcre:"/n\w+ \d\d/";)"}) {
    const Inspection seen = run(rule(1, "alert tcp", keywords), traffic);
    EXPECT_EQ(alerts_by_connection(seen, connections), std::vector<u32>(connections, 1)) << keywords;
  }
}

}  // namespace
}  // namespace baleen::test
