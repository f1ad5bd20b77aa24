#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Keywords);
BALEEN_ENGINE_SUITE(Actions);

Traffic datagrams(const std::vector<std::string>& payloads) {
  Traffic traffic;
  for (const std::string& payload : payloads) traffic.add(udp_frame(payload));
  return traffic;
}

// clang-format off
TEST_P(Keywords, ContentsAndRegexes) {
  expect_alerts(datagrams({"AAA bad AAA fine;\"end"}), "alert udp", {
      {1, R"(content:"b|61 64|";)"},                   {0, R"(content:"BAD";)"},
      {1, R"(content:"BAD"; nocase;)"},                {0, R"(content:!"bad";)"},
      {1, R"(content:"\;\"end"; endswith;)"},          {0, R"(content:"fine"; endswith;)"},
      {1, R"(content:"AAA"; startswith;)"},            {0, R"(content:"bad"; startswith;)"},
      {1, R"(content:"bad"; offset:4; depth:3;)"},     {0, R"(content:"bad"; offset:3; depth:3;)"},
      {1, R"(content:"AAA"; content:!"bad"; distance:0;)"},
      {0, R"(content:"AAA"; content:!"end"; distance:0;)"},
      {1, R"(content:"AAA"; content:"fine"; within:5; fast_pattern;)"},
      {0, R"(content:"AAA"; content:"fine"; within:4;)"},
      {1, R"(content:"fine"; content:"AAA"; distance:-8; within:3;)"},
      {1, R"(content:"AAA"; pcre:"/^ f/R";)"},         {0, R"(content:"AAA"; pcre:"/^f/R";)"},
      {1, R"(pcre:"/A{3}/"; content:"fine"; within:5;)"},
      {1, R"(pcre:!"/good/";)"},                       {0, R"(pcre:!"/BAD/i";)"},
      {1, R"(isdataat:20;)"},                          {0, R"(isdataat:21;)"},
      {1, R"(content:"end"; isdataat:!1,relative;)"},  {0, R"(content:"fine"; isdataat:!1,relative;)"},
      {1, R"(content:!"fine"; isdataat:!1,relative;)"}, {0, R"(content:!"end"; isdataat:!1,relative;)"},
      {1, R"(pcre:"/^A{,3} bad/";)"},                  {0, R"(pcre:"/^A{,2} bad/";)"},
      {1, "pcre:/fine/;"},                             {0, "dsize:!21;"},
      {1, "dsize:21;"},                                {0, "dsize:>21;"},
      {1, "dsize:20<>22;"},                            {0, "dsize:21<>23;"},
  });
}

TEST_P(Keywords, ByteValues) {
  expect_alerts(datagrams({hex("0003") + "abcX" + "255;" + hex("0201") + "yzZ"}), "alert udp", {
      {1, "byte_test:2,=,3,0;"},                       {0, "byte_test:2,=,3,0,little;"},
      {1, "byte_test:2,=,0x300,0,little;"},            {0, "byte_test:2,>,3,0;"},
      {1, "byte_test:1,&,2,1;"},                       {0, "byte_test:1,!&,2,1;"},
      {1, "byte_test:1,=,6,2,bitmask 0xf0;"},          {0, "byte_test:2,>,0,14;"},
      {1, R"(content:"X"; byte_test:3,=,255,0,relative,string,dec;)"},
      {0, R"(content:"X"; byte_test:3,=,255,0,relative,string,hex;)"},
      {1, R"(byte_jump:2,0; content:"X"; within:1;)"}, {0, R"(byte_jump:2,0; content:"c"; within:1;)"},
      {1, R"(byte_jump:2,0,align; content:"2"; within:1;)"},
      {1, R"(byte_jump:2,0,from_beginning,multiplier 2,post_offset -1; content:"X"; within:1;)"},
      {0, "byte_jump:2,2;"},
      {1, R"(byte_extract:2,0,n; content:"X"; distance:n; within:1;)"},
      {0, R"(byte_extract:2,0,n; content:"X"; depth:n;)"},
      {1, "byte_extract:1,1,n; byte_test:1,<,n,10;"},
      {1, R"(byte_math:bytes 2, offset 0, oper +, rvalue 2, result n; content:"X"; offset:n; depth:1;)"},
      {0, R"(byte_math:bytes 2, offset 0, oper *, rvalue 2, result n; content:"X"; offset:n;)"},
  });
}

TEST_P(Keywords, Transforms) {
  expect_alerts(conversation({http_get("/", "User-Agent: A  b%43+d\r\n")}), "alert http", {
      {1, is("http.user_agent; to_lowercase", "a  b%43+d")},
      {1, is("http.user_agent; to_uppercase", "A  B%43+D")},
      {1, is("http.user_agent; strip_whitespace", "Ab%43+d")},
      {1, is("http.user_agent; compress_whitespace", "A b%43+d")},
      {1, is("http.user_agent; url_decode", "A  bC d")},
      {1, is("http.host; dotprefix; to_uppercase", ".EXAMPLE.COM")},
      {1, "http.user_agent; bsize:>8;"},               {0, "http.user_agent; bsize:<9;"},
  });
}

TEST_P(Keywords, PacketHeaders) {
  const Route route{.vlans = {7, 8}, .ipv4_options = hex("94040000"), .hop_limit = 5, .id = 77};
  const Route to_itself{"10.0.0.1", "10.0.0.1"};
  const Traffic traffic = traffic_of({frame(route, tcp(route, {"SU", 11, 22, 33, hex("020405b4")})),
                                      frame(to_itself, icmp(to_itself, 8, 1, "ping"))});
  expect_alerts(traffic, "alert ip", {
      {1, "ttl:5;"},          {0, "ttl:<5;"},          {1, "id:77;"},          {0, "id:78;"},
      {1, "flags:SU;"},       {0, "flags:S;"},         {1, "flags:S+;"},       {0, "flags:SA+;"},
      {1, "flags:*SA;"},      {1, "flags:S,U;"},       {1, "seq:11;"},         {0, "seq:12;"},
      {1, "ack:22;"},         {1, "window:33;"},       {0, "window:!33;"},     {1, "tcp.mss:1460;"},
      {1, "itype:8;"},        {0, "itype:>8;"},        {1, "icode:1;"},        {0, "icode:0;"},
      {1, "icmp_id:7;"},      {1, "icmp_seq:9;"},      {0, "icmp_seq:7;"},     {1, "sameip;"},
      {1, "ipopts:rtralt;"},  {0, "ipopts:lsrr;"},     {1, "ip_proto:icmp;"},  {0, "ip_proto:17;"},
      {2, "tos:0;"},          {0, "fragbits:M;"},      {1, "vlan.id:8,-1;"},   {0, "vlan.id:7,all;"},
      {1, R"(tcp.hdr; content:"|0204|"; offset:20;)"}, {0, R"(tcp.hdr; content:"|9404|";)"},
      {1, R"(ipv4.hdr; content:"|9404|";)"},
  });
}

TEST_P(Keywords, FlowState) {
  expect_alerts(diagram({"open", "> A 1 1 ask", "< A 1 4 answer"}), "alert tcp-pkt", {
      {1, R"(flow:established,to_server; content:"a";)"},   {0, R"(flow:to_server; content:"answer";)"},
      {1, R"(flow:from_server; content:"a";)"},             {0, R"(flow:not_established; content:"a";)"},
      {5, "flow:stateless;"},
      {2, "flow:not_established; flags:S+;"},               {2, R"(flow:stateless; content:"a";)"},
      {1, R"(stream_size:server,>,3; content:"a";)"},       {0, R"(stream_size:client,>,9; content:"a";)"},
  });
  expect_alerts(diagram({"open", "> A 1 1 ask"}), "alert ip", {{2, "ip_proto:6;"}});
}

TEST_P(Keywords, AddressesAndPorts) {
  options.rules.address_groups = {{"HOME", "[10.0.0.0/8,2001:db8::/48]"}, {"AWAY", "!$HOME"}};
  options.rules.port_groups = {{"WEB", "[80,8000:8100]"}};
  const Traffic traffic = traffic_of({udp_frame("x"), udp_frame("x", ipv6_route()),
                                      udp_frame("x", {"192.0.2.9", "10.1.1.1", 8050, 53})});
  const std::pair<const char*, const char*> headers[] = {
      {"udp 10.0.0.1 any -> any any",                    "1@1"},
      {"udp 10.0.0.2/31 any -> any any",                 ""},
      {"udp $HOME any -> $AWAY $WEB",                    "1@1 1@2"},
      {"udp $AWAY $WEB -> $HOME any",                    "1@3"},
      {"udp $HOME any <> any $WEB",                      "1@1 1@2 1@3"},
      {"udp any any -> [10.0.0.0/8,!10.1.0.0/16] any",   ""},
      {"udp any any -> [10.1.1.0-10.1.1.5,[::1]] any",   "1@3"},
      {"udp any 40000: -> any ![1:79,81]",               "1@1 1@2"},
      {"udp any any -> any :53",                         "1@3"},
      {"ipv6 any any -> any any",                        "1@2"},
      {"tcp any any -> any any",                         ""},
  };
  for (const auto& [header, alerts] : headers)
    EXPECT_EQ(run(rule(1, std::string{"alert "} + header, R"(content:"x";)"), traffic).summary(), alerts) << header;
}

TEST_P(Keywords, RulesOnAddressesAloneAlertOnceEachWay) {
  const Traffic traffic = traffic_of({udp_frame("a"), udp_frame("b"), udp_frame("c", Route{}.reversed())});
  const std::string rules = rule(1, "alert ip", "") + rule(2, "alert ip !1.2.3.4 any -> any any", "");
  EXPECT_EQ(run(rules, traffic).summary(), "1@1 2@1 2@2 1@3 2@3");
}

TEST_P(Keywords, Flowbits) {
  Traffic traffic = datagrams({"test", "set test", "test", "clear", "test", "flip", "test"});
  traffic.add(udp_frame("test", to_port(81)));
  traffic.wait(100);
  traffic.add(udp_frame("test"));
  const std::string rules = rule(1, "alert udp", R"(content:"test"; flowbits:isset,a;)") +
                            rule(2, "alert udp", R"(content:"test"; flowbits:isnotset,a;)") +
                            rule(3, "alert udp", R"(content:"set"; flowbits:isset,never|a;)") +
                            rule(7, "alert udp", R"(content:"set"; flowbits:set,a; flowbits:noalert;)") +
                            rule(8, "alert udp", R"(content:"clear"; flowbits:unset,a; noalert;)") +
                            rule(9, "alert udp", R"(content:"flip"; flowbits:toggle,a;)");
  EXPECT_EQ(run(rules, traffic).summary(), "2@1 1@2 3@2 1@3 2@5 9@6 1@7 2@8 2@9");
}

TEST_P(Keywords, Thresholds) {
  Traffic traffic = datagrams({"x", "x", "x", "x", "x"});
  traffic.add(udp_frame("x", {"10.0.0.2"}));
  traffic.wait(11);
  for (u32 i = 0; i < 3; ++i) traffic.add(udp_frame("x"));
  const std::pair<const char*, const char*> thresholds[] = {
      {"threshold:type limit, track by_src, count 2, seconds 10;",        "1@1 1@2 1@6 1@7 1@8"},
      {"threshold:type limit, track by_dst, count 2, seconds 10;",        "1@1 1@2 1@7 1@8"},
      {"threshold:type limit, track by_both, count 1, seconds 60;",       "1@1 1@6"},
      {"threshold:type threshold, track by_rule, count 2, seconds 10;",   "1@2 1@4 1@6 1@8"},
      {"threshold:type both, track by_flow, count 2, seconds 10;",        "1@2 1@8"},
      {"threshold:type backoff, track by_flow, count 2, multiplier 2;",   "1@2 1@4 1@9"},
      {"detection_filter:track by_src, count 3, seconds 10;",             "1@4 1@5"},
  };
  for (const auto& [threshold, alerts] : thresholds)
    EXPECT_EQ(run(rule(1, "alert udp", std::string{"dsize:1; "} + threshold), traffic).summary(), alerts) << threshold;
}
// clang-format on

TEST_P(Actions, AlertsComeInRuleOrderUpToTheMaximum) {
  const std::string rules = rule(2, "alert udp", "dsize:1;") + rule(1, "alert udp", "dsize:1;") +
                            rule(3, "alert udp", "dsize:1; priority:1;") +
                            rule(4, "alert udp", "dsize:1; flowbits:set,a;") + rule(5, "drop udp", "dsize:1;") +
                            rule(6, "drop udp", "dsize:1; priority:1; noalert;");
  EXPECT_EQ(run(rules, datagrams({"x"})).summary(), "5@1 4@1 3@1 1@1 2@1");
  options.packet_alert_max = 2;
  const Inspection seen = run(rules, datagrams({"x", "y"}));
  EXPECT_EQ(seen.summary(), "5@1 4@1 5@2 4@2");
  EXPECT_EQ(seen.skipped(), "alert_overflow=6");
}

TEST_P(Actions, PassCoversThePacketOrTheFlow) {
  const std::string every_datagram = rule(1, "alert udp", "dsize:>0;");
  const Traffic three = datagrams({"a", "skip", "b"});
  EXPECT_EQ(run(every_datagram + rule(2, "pass udp", R"(content:"skip";)"), three).summary(), "1@1 1@3");
  EXPECT_EQ(run(every_datagram + rule(2, "pass udp 10.0.0.1 any -> any any", ""), three).summary(), "");

  const Inspection seen =
      run(rule(1, "alert http", R"(http.uri; content:"/";)") + rule(2, "pass http", R"(http.uri; content:"skip";)"),
          conversation({http_get("/a"), http_ok(""), http_get("/skip"), http_ok(""), http_get("/b"), http_ok("")}));
  EXPECT_EQ(seen.summary(), "1@7");
  EXPECT_EQ(seen.skipped(), "flow_passed=1");
}

TEST_P(Actions, ADropThatComesFirstVoidsAPass) {
  options.rules.action_order = {"drop", "pass", "reject", "alert"};
  const std::string rules =
      rule(1, "drop udp", R"(content:"a";)") + rule(2, "pass udp", "") + rule(3, "alert udp", "dsize:>0;");
  EXPECT_EQ(run(rules, datagrams({"a", "b"})).summary(), "1@1 3@2");
  EXPECT_EQ(run(rules, datagrams({"b", "a"})).summary(), "");
}

TEST_P(Actions, DropBlocksOnlyWithPrevention) {
  const std::string rules =
      rule(1, "alert http", R"(http.uri; content:"/b";)") + rule(2, "drop http", R"(http.uri; content:"/a";)");
  const Traffic traffic = conversation({http_get("/a"), http_ok(""), http_get("/b"), http_ok("")});
  const Inspection passive = run(rules, traffic);
  EXPECT_EQ(passive.summary(), "2@7");
  EXPECT_THAT(passive.fast, testing::HasSubstr("[wDrop]"));

  options.make_inline();
  const Inspection prevented = run(rules, traffic);
  EXPECT_EQ(prevented.summary(), "2@4!");
  EXPECT_EQ(prevented.skipped(), "flow_dropped=1");
  EXPECT_THAT(prevented.eve, testing::HasSubstr(R"("action":"blocked")"));
  EXPECT_EQ(run(rule(1, "drop udp", R"(content:"x";)"), datagrams({"x", "y", "x"})).summary(), "1@1! 1@3!");
}

TEST(RuleLoading, ReportsWhatIsLeftOutAndLoadsTheRest) {
  constexpr bool invalid = true;
  constexpr bool unsupported = false;
  // clang-format off
  const struct { const char* header; const char* keywords; bool invalid; const char* cause; } cases[] = {
      {"alert tcp",  R"(contnet:"a";)",                          invalid,     "'contnet' is not a keyword"},
      {"alert tcp",  R"(content:"|4|";)",                        invalid,     "odd number of digits"},
      {"alert tcp",  R"(content:"abc"; depth:2;)",               invalid,     "cannot hold"},
      {"alert tcp",  R"(content:"a"; offset:1; within:2;)",      invalid,     "within"},
      {"alert tcp",  "nocase;",                                  invalid,     "nocase"},
      {"alert tcp",  R"(pcre:"/(/";)",                           invalid,     "pcre"},
      {"alert tcp",  "ttl:256;",                                 invalid,     "ttl"},
      {"alert tcp",  R"(content:"a"; distance:nowhere;)",        invalid,     "nowhere"},
      {"alert tcp",  "threshold:type limit, count 1;",           invalid,     "track"},
      {"alert http", R"(flow:to_client; http.uri; content:"a";)", invalid,    "direction"},
      {"alert tcp",  "app-layer-protocol:htpp;",                 invalid,     "'htpp' is not a protocol"},
      {"alert ip",   "decode-event:afpacket.trunc_pkt;",         unsupported, "is not detected"},
      {"alert http", "frame:nope;",                              invalid,     "'nope' is no frame"},
      {"alert tcp",  "flow:to_srever;",                          invalid,     "to_server"},
      {"alert tpc",  "",                                         invalid,     "'tpc' is not a protocol"},
      {"alert tcp $NOWHERE any -> any any", "",                  invalid,     "NOWHERE"},
      {"alert tcp 1.2.3.256 any -> any any", "",                 invalid,     "1.2.3.256"},
      {"alert tcp any 65536 -> any any", "",                     invalid,     "65536"},
      {"alert http", R"(dsize:>5; http.uri; content:"a";)",      invalid,     "single packets"},
      {"alert tcp",  "lua:script.lua;",                          unsupported, "lua"},
      {"alert nfs",  "",                                         unsupported, "nfs"},
      {"config tcp", "",                                         unsupported, "config"},
  };
  // clang-format on
  constexpr u32 first_line = 5;
  std::string text = "# a comment\n\nalert tcp any any -> any any \\\n  (sid:1;)\n";
  for (u32 sid = 100; const auto& c : cases) text += rule(sid++, c.header, c.keywords);
  const RuleSet rules = compile_rules({{"my.rules", text + rule(2, "alert udp", "")}}, {});
  EXPECT_EQ(rules.infos.size(), 2U);
  ASSERT_EQ(rules.skipped.size(), std::size(cases));
  for (u32 i = 0; i < std::size(cases); ++i) {
    EXPECT_THAT(rules.skipped[i], testing::FieldsAre("my.rules", first_line + i, 100 + i, cases[i].invalid,
                                                     testing::HasSubstr(cases[i].cause)));
  }
}

TEST(RuleLoading, LinesEndAsOnAnySystem) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string text =
        "# a comment" + end + "alert tcp any any -> any any \\" + end + "(sid:1;)" + end + "broken";
    const RuleSet rules = compile_rules({{"my.rules", text}}, {});
    EXPECT_EQ(rules.infos.size(), 1U);
    EXPECT_THAT(rules.skipped, testing::ElementsAre(testing::Field(&SkippedRule::line, 4U)));
  }
}

TEST(RuleLoading, FlowbitsThatNoLoadedRuleSetsAreNamed) {
  const std::string text = rule(1, "alert nfs", "flowbits:set,lost;") + rule(2, "alert tcp", "flowbits:set,kept;") +
                           rule(3, "alert tcp", "flowbits:isset,lost; flowbits:isset,kept; flowbits:isnotset,other;");
  EXPECT_THAT(compile_rules({{"my.rules", text}}, {}).flowbits_never_set, testing::ElementsAre("lost"));
}

TEST(RuleLoading, TheLatestRevisionOfASidIsUsed) {
  const RuleSet rules = compile_rules({{"a.rules", rule(1, "alert tcp", "rev:2;")},
                                       {"b.rules", rule(1, "alert tcp", "rev:3;") + rule(1, "alert tcp", "")}},
                                      {});
  ASSERT_EQ(rules.infos.size(), 1U);
  EXPECT_EQ(rules.infos[0].revision, 3U);
  EXPECT_EQ(rules.skipped.size(), 2U);
}

}  // namespace
}  // namespace baleen::test
