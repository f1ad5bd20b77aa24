#include <gmock/gmock.h>

#include "rules/rule_set.hpp"
#include "support/harness.hpp"

namespace baleen::test {
namespace {

TEST(RuleChecks, EachInvalidRuleHasAValidNeighbour) {
  // clang-format off
  const struct { const char* invalid; const char* cause; const char* valid; } cases[] = {
      {R"(dsize:4; content:"abc"; content:"de"; distance:0;)", "need 5", R"(dsize:4; content:"abc"; content:"de";)"},
      {R"(dsize:2<>5; content:"ab"; offset:4;)", "need 6", R"(dsize:2<>5; content:"ab"; offset:2;)"},
      {R"(dsize:4; content:"a"; content:!"b"; within:4;)", "need 5", R"(dsize:4; content:"a"; content:"b"; within:4;)"},
      {R"(http.uri; content:"ab"; offset:3; bsize:4;)", "need 5", R"(http.uri; content:"ab"; offset:2; bsize:4;)"},
      {R"(urilen:2; http.uri; content:"abc";)", "need 3", R"(urilen:3; http.uri; content:"abc";)"},
      {"dsize:>1; dsize:<9;", "only one", "ttl:>1; ttl:<9;"},
      {"flow:established,not_established;", "only one", "flow:established,to_server;"},
      {R"(http.host; content:"A";)", "lower case", R"(http.host.raw; content:"A";)"},
      {R"(http.method; content:"GET ";)", "white space", R"(http.method; content:"GET";)"},
      {R"(ja3.hash; content:"abc";)", "32", R"(ja3.string; content:"abc";)"},
      {R"(http.uri; to_lowercase; content:"A";)", "capitals", R"(http.uri; to_lowercase; content:!"A";)"},
      {R"(http.uri; strip_whitespace; content:"a b";)", "white space", R"(http.uri; content:"a b"; strip_whitespace;)"},
      {R"(http.uri; compress_whitespace; content:"a  b";)", "run", R"(http.uri; compress_whitespace; content:"a b";)"},
      {R"(content:!"a"; offset:1; fast_pattern;)", "negated", R"(content:!"a"; fast_pattern;)"},
      {R"(content:"a"; fast_pattern; content:"b"; fast_pattern;)", "only one", R"(content:"a"; fast_pattern;)"},
      {R"(base64_decode; base64_data; content:"a"; fast_pattern;)", "base64_data",
       R"(content:"a"; fast_pattern; base64_decode; base64_data; content:"a";)"},
      {R"(http.uri; base64_data; content:"a";)", "base64_decode", R"(http.uri; from_base64; content:"a";)"},
      {R"(http.referer; absent; content:"a";)", "absent", R"(http.referer; absent:or_else; content:"a";)"},
      {R"(http.referer; content:"a"; absent;)", "right after", "http.referer; absent;"},
      {R"(http.uri; pcrexform:"a"; bsize:1;)", "one capturing", R"x(http.uri; pcrexform:"(a)"; bsize:1;)x"},
      {R"(http.uri; xor:"123"; bsize:1;)", "odd", R"(http.uri; xor:"1234"; bsize:1;)"},
      {"http.uri; byte_math:bytes 1, offset 0, oper +, rvalue 1, result n, relative;", "relative",
       "http.uri; byte_extract:1,0,n,relative;"},
      {"ttl:&0xf0=0x11;", "mask", "ttl:&0xf0=0x10;"},
      {"entropy:bytes 4;", "value", "entropy:bytes 4, value 1;"},
      {"ip_proto:6; ip_proto:17;", "exact", "ip_proto:!6; ip_proto:!17;"},
  };
  // clang-format on
  for (const auto& c : cases) {
    const RuleSet rules =
        compile_rules({{"my.rules", rule(1, "alert ip", c.invalid) + rule(2, "alert ip", c.valid)}}, {});
    EXPECT_THAT(rules.skipped,
                testing::ElementsAre(testing::FieldsAre("my.rules", 1, 1, true, testing::HasSubstr(c.cause))))
        << c.invalid;
  }
}

}  // namespace
}  // namespace baleen::test
