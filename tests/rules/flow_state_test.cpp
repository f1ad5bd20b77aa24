#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

using testing::HasSubstr;

BALEEN_ENGINE_SUITE(FlowState);

Traffic datagrams_of(const std::vector<std::string>& payloads) {
  Traffic traffic;
  for (const std::string& payload : payloads) traffic.add(udp_frame(payload));
  return traffic;
}

TEST_P(FlowState, CountersChangeBeforeTheyAreTested) {
  Traffic traffic = datagrams_of({"x", "a", "a", "a"});
  traffic.add(udp_frame("x", to_port(81)));
  // clang-format off
  expect_alerts(traffic, "alert udp", {
      {1, "flowint:n,==,2;"},     {2, "flowint:n,!=,2;"},     {1, "flowint:n,<,2;"},
      {2, "flowint:n,<=,2;"},     {1, "flowint:n,>,2;"},      {3, "flowint:n,>=,1;"},
      {3, "flowint:n,isset;"},    {2, "flowint:n,notset;"},   {1, "flowint:n,==,limit;"},
      {0, "flowint:debt,isset;"}, {3, "flowint:left,==,6;"},
      {3, R"(content:"a"; flowint:n,+,1; flowint:limit,=,3; flowint:debt,-,1; flowint:left,=,9; flowint:left,-,limit;)"},
  });
  // clang-format on
}

TEST_P(FlowState, CountersAreLogged) {
  const Inspection seen = run(rule(1, "alert udp", "flowbits:set,b; flowint:zero,=,0; flowint:n,+,2;") +
                                  rule(2, "alert udp", "flowint:unused,isset;"),
                              datagrams_of({"a", "a"}));
  EXPECT_THAT(seen.eve, HasSubstr(R"("metadata":{"flowbits":["b"],"flowints":{"zero":0,"n":2}})"));
  EXPECT_THAT(seen.eve, HasSubstr(R"("flowints":{"zero":0,"n":4})"));
}

TEST_P(FlowState, CapturesAreTestedAndLogged) {
  const Inspection seen =
      run(rule(1, "alert udp", R"(flowvar:user,"ob";)") +
              rule(2, "alert udp", R"(content:"as "; pcre:"/(\w+)@(\w+)/R, flow:user, flow:site";)"),
          datagrams_of({"x", "no@one as bob@home", "x", "as eve@work"}));
  EXPECT_EQ(seen.summary(), "2@2 1@2 1@3 2@4");
  EXPECT_THAT(seen.eve, HasSubstr(R"("flowvars":[{"user":"bob"},{"site":"home"}])"));
}

TEST_P(FlowState, BypassEndsInspectionAfterItsPacket) {
  options.output.eve.front().flows = true;
  const Inspection seen =
      run(rule(1, "alert udp", R"(content:"b"; bypass; noalert;)") + rule(2, "alert udp", "dsize:1;"),
          datagrams_of({"a", "b", "c"}));
  EXPECT_EQ(seen.summary(), "2@1 2@2");
  EXPECT_EQ(seen.skipped(), "flow_bypassed=1");
  EXPECT_THAT(seen.eve, HasSubstr(R"("state":"bypassed","bypass":"local")"));
}

TEST_P(FlowState, BothHalvesMatchInOneTransaction) {
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_get("/a") + http_get("/b", "Connection: keep-alive\r\n"))
      .send(from_server, http_ok("one") + http_ok("two"))
      .close();
  // clang-format off
  expect_alerts(traffic, "alert http 10.0.0.1 any => any 80", {
      {1, R"(http.uri; content:"/a"; http.response_body; content:"one";)"},
      {0, R"(http.uri; content:"/a"; http.response_body; content:"two";)"},
      {2, R"(http.method; content:"GET"; http.stat_code; content:"200";)"},
      {1, R"(http.connection:to_server; content:"keep"; file.data:to_client; content:"two";)"},
      {0, R"(http.uri; content:"/b"; http.connection:to_client; content:"keep";)"},
      {0, R"(http.uri; content:"/a"; http.stat_code; content:"200"; flowbits:isset,never;)"},
  });
  // clang-format on
}

TEST(StatefulRules, AreRefusedWithTheirCause) {
  const std::string both = R"(http.uri; content:"a"; http.stat_code; content:"200";)";
  const std::string two_ways = "alert http any any => any any";
  const struct {
    std::string header;
    std::string keywords;
    bool invalid;
    const char* cause;
  } cases[] = {
      {two_ways, both + "flow:to_server;", true, "one direction"},
      {two_ways, R"(http.uri; content:"a";)", true, "both directions"},
      {two_ways, both + R"(http.connection; content:"a";)", true, "to_server or to_client"},
      {two_ways, R"(content:"a";)" + both, false, "raw content"},
      {"alert http", R"(http.uri:to_client; content:"a";)", true, "direction"},
      {"alert udp", "flowint:n,+;", true, "needs a number"},
      {"alert udp", "xbits:set,a,expire 5;", true, "a track"},
      {"alert udp", "xbits:toggle,a,track tx;", true, "only with set and isset"},
      {"alert udp", "hostbits:set,a,both;", true, "src, dst"},
      {"alert udp", "tag:session,5;", true, "a count"},
      {"alert udp", "xbits:isset,a,track ip_src; flowbits:set,b;", false, "after a test of xbits"},
  };
  for (const auto& [header, keywords, invalid, cause] : cases) {
    const RuleSet rules = compile_rules({{"r", rule(1, header, keywords)}}, {});
    ASSERT_EQ(rules.skipped.size(), 1) << keywords;
    EXPECT_EQ(rules.skipped[0].invalid, invalid) << keywords;
    EXPECT_THAT(rules.skipped[0].cause, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace baleen::test
