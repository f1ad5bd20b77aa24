#include <filesystem>

#include "engine_test.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Magic);

TEST_P(Magic, TestsWhatLibmagicSays) {
  if (!std::filesystem::exists(SetSettings{}.magic_file)) GTEST_SKIP() << "libmagic's database is not installed";
  const Traffic traffic =
      conversation({http_get("/a"), http_ok("%PDF-1.4\n1 0 obj\n"), http_get("/b"), http_ok("plain words\n")});
  expect_alerts(traffic, "alert http",
                {{1, R"(file.magic; content:"PDF document"; startswith;)"},
                 {1, R"(filemagic:"pdf DOCUMENT";)"},
                 {1, R"(filemagic:!"PDF"; file.data; content:"words";)"},
                 {2, R"(file.magic; pcre:"/^(PDF|ASCII)/";)"},
                 {0, R"(file.magic; content:"%PDF";)"},
                 {0, R"(file.magic; content:"PDF"; file.data; content:"words";)"}});
}

TEST(MagicDatabase, RulesAreUnsupportedWithoutOne) {
  RuleSettings settings;
  settings.sets.magic_file = "/nowhere/magic";
  const RuleSet rules = compile_rules({{"a.rules", rule(1, "alert http", R"(filemagic:"PDF";)")}}, settings);
  ASSERT_EQ(rules.skipped.size(), 1U);
  EXPECT_FALSE(rules.skipped[0].invalid);
  EXPECT_NE(rules.skipped[0].cause.find("/nowhere/magic"), std::string::npos);
}

}  // namespace
}  // namespace baleen::test
