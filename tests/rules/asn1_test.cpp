#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Asn1);

// clang-format off
TEST_P(Asn1, FindsFaultsAtAnyDepth) {
  const auto holding = [](const std::string& value) { return traffic_of({udp_frame("ab" + hex("3082") + sized(2, hex("0500") + value))}); };
  expect_alerts(holding(hex("0301 09")), "alert udp", {
      {1, "asn1:bitstring_overflow, absolute_offset 2;"},
      {1, R"(content:"a"; asn1:bitstring_overflow relative_offset 1;)"},
      {0, "asn1:bitstring_overflow;"},
      {0, "asn1:double_overflow, absolute_offset 2;"},
      {1, "asn1:oversize_length 4, absolute_offset 2;"},
      {0, "asn1:oversize_length 5, absolute_offset 2;"}});
  expect_alerts(holding(hex("0301 08")), "alert udp", {{0, "asn1:bitstring_overflow, absolute_offset 2;"}});
  expect_alerts(holding(hex("0982") + sized(2, '\1' + std::string(256, '1'))), "alert udp", {{1, "asn1:double_overflow, absolute_offset 2;"}});
  EXPECT_THROW(run(rule(1, "alert udp", "asn1:oversize_length;"), {}), std::exception);
}

TEST_P(Asn1, StepsOverAndIntoValues) {
  expect_alerts(traffic_of({udp_frame(hex("3008 020101 048102") + "hi")}), "alert udp", {
      {1, R"(ber_data:0x30; ber_skip:0x02; ber_skip:0x05,optional; ber_data:0x04; content:"hi",within 2;)"},
      {0, R"(ber_data:0x30; ber_skip:0x05; content:"hi";)"}});
}
// clang-format on

}  // namespace
}  // namespace baleen::test
