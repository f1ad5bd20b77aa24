#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Rejection);

std::string fate_of(const std::string& header, const std::string& keywords) {
  const RuleSet rules = compile_rules({{"my.rules", rule(1, header, keywords)}}, {});
  if (rules.skipped.empty()) return "loaded";
  return (rules.skipped[0].invalid ? "invalid: " : "skipped: ") + rules.skipped[0].cause;
}

TEST(Requirements, DecideWhetherARuleLoads) {
  // clang-format off
  const std::pair<std::string, const char*> cases[] = {
      {"version >= 8",                          "loaded"},
      {"version >= 7.0.3 < 8 | >= 8.0.1",       "loaded"},
      {"version > 8, feature ja3, keyword sid", "loaded"},
      {"keyword http_uri",                      "loaded"},
      {"version >= 7 < 8",                      "skipped: it requires version >= 7 < 8"},
      {"version <= 8",                          "skipped"},
      {"version >= 8, keyword novelty",         "skipped: it requires keyword novelty"},
      {"feature lua",                           "skipped"},
      {"moon full",                             "skipped"},
      {"version 8",                             "invalid: requires"},
      {"version >= x",                          "invalid: requires"},
      {"version >= 7, version < 9",             "invalid: requires"},
  };
  // clang-format on
  for (const auto& [value, fate] : cases) {
    EXPECT_THAT(fate_of("alert tcp", "requires: " + value + ';'), testing::StartsWith(fate)) << value;
  }
}

TEST(Requirements, AreJudgedBeforeTheRestOfTheRule) {
  EXPECT_EQ(fate_of("alert novelty", "novelty:1; requires: version >= 10;"), "skipped: it requires version >= 10");
  EXPECT_THAT(fate_of("alert tcp", "novelty:1; requires: version >= 8;"), testing::StartsWith("invalid"));
}

TEST(RuleParsing, LuaIsOutOfScope) {
  EXPECT_EQ(fate_of("alert tcp", "lua:a.lua;"), "skipped: lua: Lua scripts are out of Baleen's scope");
}

TEST(RuleParsing, AnEmptyOptionIsInvalid) {
  EXPECT_THAT(fate_of("alert tcp", R"(content:"a";;)"), testing::StartsWith("invalid: an option is empty"));
}

TEST(RuleParsing, SignsPastedFromAWebPageAreNamed) {
  EXPECT_THAT(fate_of("alert tcp", "content:\u201ca\u201d;"), testing::HasSubstr("curly quote"));
  EXPECT_THAT(fate_of("alert tcp", "\u00a0ttl:1;"), testing::HasSubstr("no-break space"));
  EXPECT_EQ(fate_of("alert tcp", "msg:\"\u201ca\u00a0b\u201d\";"), "loaded");
}

TEST_P(Rejection, BlocksAsDropDoes) {
  options.make_inline();
  for (const std::string action : {"reject", "rejectsrc", "rejectdst", "rejectboth"}) {
    const Traffic traffic = traffic_of({udp_frame("good"), udp_frame("bad")});
    EXPECT_EQ(run(rule(1, action + " udp", R"(content:"bad";)"), traffic).summary(), "1@2!") << action;
  }
}

}  // namespace
}  // namespace baleen::test
