#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"
#include "rules/snort/translate.hpp"

namespace baleen::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

BALEEN_ENGINE_SUITE(SnortRules);

Traffic catalog_visit(const Route& route = {}) {
  return conversation({http_post("/shop/item?id=7", "name=Value", "User-Agent: Probe/1\r\nCookie: a=b\r\n"),
                       http_ok("in stock", "X-Shop: open\r\n")},
                      route);
}

std::string snort3_options_for_suricata(const std::string& options) {
  std::string text;
  for (const auto& [name, value] :
       snort::translate(split_rule("alert tcp (" + options + ")"), snort::Version::snort3).options) {
    text += name + (value.empty() ? "" : ":") + value + "; ";
  }
  return text.substr(0, text.size() - 1);
}

// clang-format off
TEST_P(SnortRules, Snort3TestsOfThePayload) {
  expect_alerts(traffic_of({udp_frame("\2one, two" + hex("6800 6900"))}), "alert udp", {
      {1, R"(content:"ONE, T",nocase,offset 1,depth 6;)"},  {0, R"(content:"ONE, T",offset 1;)"},
      {1, R"(content:"one"; content:"two", distance 2, within 3;)"},
      {0, R"(content:"one"; content:"two", distance 1, within 3;)"},
      {1, R"(content:"two"; pkt_data; content:"one",within 4;)"},
      {0, R"(content:"two"; content:"one",within 4;)"},
      {1, R"(content:"hi",width 16,endian little;)"},       {0, R"(content:"hi",width 16;)"},
      {1, R"(regex:"/ONE/i",fast_pattern; regex:"/^, /R";)"}, {0, R"(regex:"/ONE/";)"},
      {1, R"(rem:"4 are left"; content:"two"; isdataat:3,relative;)"},
      {0, R"(rem:"4 are left"; content:"two"; isdataat:4,relative;)"},
      {1, R"(raw_data; byte_extract:1,0,n; content:"two|68|"; isdataat:n,relative;)"},
      {0, R"(raw_data; byte_extract:1,0,n; content:"two|6800|"; isdataat:n,relative;)"},
      {1, "bufferlen:13;"},                                 {0, "bufferlen:<13;"},
      {1, R"(content:"two"; bufferlen:4,relative;)"},       {0, R"(content:"two"; bufferlen:>4,relative;)"},
      {1, "dsize:13<=>14;"},                                {0, "dsize:0<=>12;"},
  });
}

TEST_P(SnortRules, ARuleOfBothDialectsHasThePreferredMeaning) {
  const Traffic traffic = traffic_of({udp_frame("one, two")});
  for (const bool prefers_snort : {false, true}) {
    options.rules.prefers_snort = prefers_snort;
    expect_alerts(traffic, "alert udp", {
        {prefers_snort ? 1U : 0U, R"(content:"ONE"; fast_pattern:only;)"},
        {prefers_snort ? 0U : 1U, R"(content:"one"; isdataat:5,relative;)"},
        {1, R"(content:"one"; startswith; isdataat:5,relative;)"}});
  }
}

TEST_P(SnortRules, Snort3BuffersAreSticky) {
  expect_alerts(catalog_visit(), "alert tcp", {
      {1, R"(http_uri; content:"/shop"; content:"id=";)"},  {0, R"(http_uri; content:"Probe";)"},
      {1, R"(http_method; content:"POST"; http_client_body; content:"value",nocase;)"},
      {1, R"(http_uri; content:"id="; http_method; content:"POST"; http_uri; content:"/shop",within 5;)"},
      {1, R"(http_header:field User-Agent; content:"Probe",depth 5;)"},
      {0, R"(http_header:field host; content:"Probe";)"},
      {1, R"(flow:to_client; http_header; content:"|0d 0a 0d 0a|"; service:http;)"},
      {1, R"(http_raw_cookie; content:"a=b";)"},            {1, R"(http_version:request; content:"HTTP/1.1";)"},
      {1, "http_raw_uri; bufferlen:15<=>16;"},              {0, "http_raw_uri; bufferlen:15<>17;"},
      {1, "http_header:field user-agent;"},                 {0, "http_header:field referer;"},
      {1, R"(file_data; content:"stock"; http_stat_code; content:"200"; service:http;)"},
  });
}

TEST_P(SnortRules, Snort2MeaningsApplyOnceSuricataRefuses) {
  expect_alerts(catalog_visit(), "alert tcp", {
      {1, R"(file_data; content:"stock"; content:"X-Shop"; http_header;)"},
      {0, R"(file_data; content:"X-Shop"; content:"stock"; http_header;)"},
      {1, R"(file_data; content:"STOCK"; fast_pattern:only; content:"200"; http_stat_code;)"},
      {1, R"(file_data; content:"stock"; content:"X-Shop"; rawbytes;)"},
      {1, R"(content:"a=b"; http_raw_cookie;)"},            {1, R"(pcre:"/^A=/Ki";)"},
      {1, "urilen:14<>15;"},                                {0, "urilen:16<>17;"},
      {1, "urilen:15<>20; resp:rst_all;"},                  {0, "urilen:15<>20;"},
  });
}

TEST_P(SnortRules, FlowbitListsAreSnorts) {
  const std::string rules =
      rule(1, "alert udp", R"(content:"1",depth 1; flowbits:set,a&b,group;)") +
      rule(2, "alert udp", R"(content:"2",depth 1; flowbits:isset,a&b;)") +
      rule(3, "alert udp", R"(content:"2",depth 1; flowbits:isset,a&c;)") +
      rule(4, "alert udp", R"(content:"2",depth 1; flowbits:isnotset,a&c;)") +
      rule(5, "alert udp", R"(content:"2",depth 1; flowbits:isnotset,a|c;)");
  EXPECT_EQ(run(rules, traffic_of({udp_frame("1"), udp_frame("2")})).summary(), "1@1 2@2 4@2");
}

TEST(SnortTranslation, ValuesTakeSuricatasForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"flags:!SA;",                  "flags:0,FRPUEC;"},
      {"ttl:250<=>255;",              "ttl:>=250;"},
      {"stream_size:>300,to_server;", "stream_size:client,>,300;"},
      {"tag:host_src, seconds 5;",    "tag:host,5,seconds,src;"},
      {R"(http_header:field X-Id; content:"7";)",
       R"~(http.header; pcre:"/(?im)^x-id:[ \t]*([^\r\n]*)/"; http.header; pcrexform:"(?im)^x-id:[ \t]*([^\r\n]*)"; content:"7";)~"},
      {R"(http_uri:query; content:"7";)",
       R"~(http.uri.raw; pcre:"/^[^?#]*\?([^#]+)/"; http.uri.raw; pcrexform:"^[^?#]*\?([^#]+)"; url_decode; content:"7"; flow:to_server;)~"},
  };
  for (const auto& [snort3, suricata] : cases) EXPECT_EQ(snort3_options_for_suricata(snort3), suricata);
}

TEST(SnortTranslation, WhatCannotBeHonouredIsNamed) {
  constexpr bool invalid = true;
  constexpr bool unsupported = false;
  const struct { const char* header; const char* keywords; bool invalid; const char* cause; } cases[] = {
      {"alert tcp",     R"(content:"a",nocase; vba_data;)",                    unsupported, "vba_data"},
      {"alert tcp",     R"(http_param:"id"; content:"a";)",                    unsupported, "http_param"},
      {"alert tcp",     R"(flow:to_client; http_uri; content:"a";)",           unsupported, "response"},
      {"alert tcp",     R"(dsize:5; http_uri; content:"a";)",                  unsupported, "single packets"},
      {"alert tcp",     "flowbits:reset;",                                     unsupported, "groups"},
      {"alert tcp",     "enable:no;",                                          unsupported, "switched off"},
      {"alert sunrpc",  "",                                                    unsupported, "sunrpc"},
      {"activate tcp",  "activates:1;",                                        unsupported, "activate"},
      {"alert tcp",     R"(content:"a",nocas;)",                               invalid,     "Snort 3: content: 'nocas'"},
      {"alert tcp",     R"(contnet:"a"; service:http;)",                       invalid,     "'contnet'"},
      {"alert tcp",     R"(http.uri; content:"a",nocase;)",                    invalid,     "double quotes"},
      {"alert tcp",     R"(http_uri; content:"a"; nocase;)",                   invalid,     "content before"},
      {"alert tcp",     R"(content:"a"; http_uri; http_header;)",              invalid,     "already belongs"},
      {"alert tcp",     R"(file_data; content:"a"; http_header; content:"b";)", invalid,    "service:http"},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(compile_rules({{"my.rules", rule(1, c.header, c.keywords)}}, {}).skipped,
                ElementsAre(testing::FieldsAre("my.rules", 1, 1, c.invalid, HasSubstr(c.cause)))) << c.keywords;
  }
}
// clang-format on

TEST_P(SnortRules, ServicesStandInForPorts) {
  const std::string rules = R"(
      alert http (http_uri; content:"/shop"; sid:1;)
      alert http any -> 203.0.113.9 (http_uri; content:"/shop"; sid:2;)
      alert file (content:"in stock",depth 8; sid:3;)
      alert tcp any any -> any 9 (http_uri; content:"/shop"; service:http; sid:4;)
      alert tcp any any -> any 9 (content:"/shop"; service:smtp; sid:5;)
      alert http any any -> any 9 (http_uri; content:"/shop"; sid:6;))";
  const Inspection seen = run(rules, catalog_visit());
  EXPECT_THAT(seen.alerts, testing::UnorderedElementsAre(Field(&SeenAlert::sid, 1U), Field(&SeenAlert::sid, 3U),
                                                         Field(&SeenAlert::sid, 4U)));
}

TEST(SnortTranslation, ActionsBlockOrStaySilentAsInSnort) {
  const std::tuple<std::string, Action, bool> cases[] = {{"block", Action::drop, false},
                                                         {"react", Action::drop, false},
                                                         {"rewrite", Action::alert, false},
                                                         {"sdrop", Action::drop, true},
                                                         {"log", Action::alert, true}};
  for (const auto& [word, action, silent] : cases) {
    EXPECT_THAT(compile_rules({{"my.rules", rule(1, word + " tcp", "")}}, {}).infos,
                ElementsAre(testing::AllOf(Field(&RuleInfo::action, action), Field(&RuleInfo::silent, silent))))
        << word;
  }
}

TEST_P(SnortRules, StockVariablesYieldToTheConfiguration) {
  options.rules.address_groups = {{"HOME_NET", "any"}};
  const std::string rules = rule(1, "alert udp any any -> $SIP_SERVERS any", R"(content:"a",depth 1;)") +
                            rule(2, "alert udp any any -> $SIP_SERVERS any", R"(content:"a";)");
  EXPECT_EQ(run(rules, traffic_of({udp_frame("a")})).summary(), "1@1 2@1");
  options.rules.address_groups["SIP_SERVERS"] = "203.0.113.9";
  EXPECT_EQ(run(rules, traffic_of({udp_frame("a")})).summary(), "");
}

TEST(SnortLayout, RulesRunOverLinesAndHoldComments) {
  const RuleSet rules = compile_rules({{"my.rules", R"(/* Set aside:
alert tcp any any -> any any (sid:9;)
*/
alert http  # on any port (see below)
(
    msg:"a # and /* stay";  # a remark; with (signs)
    /* one */ http_uri; /* and
    two */
    # content:"x";
    reference:url,example.org/a_(b)#c/*;
    content:"a",
        nocase;
    sid:1;
)
alert tcp any any -> any any (msg:"never closed"; sid:2;
alert tcp any any -> any any (msg:"after it"; sid:3;) # remark
/* never closed
alert tcp any any -> any any (msg:"last"; sid:4;))"}},
                                      {});
  EXPECT_THAT(rules.infos, ElementsAre(Field(&RuleInfo::message, "a # and /* stay"),
                                       Field(&RuleInfo::message, "after it"), Field(&RuleInfo::message, "last")));
  EXPECT_THAT(rules.skipped, ElementsAre(Field(&SkippedRule::line, 15U), Field(&SkippedRule::line, 17U)));
}

}  // namespace
}  // namespace baleen::test
