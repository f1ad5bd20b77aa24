#pragma once

#include <gtest/gtest.h>

#include "support/harness.hpp"
#include "support/messages.hpp"

namespace baleen::test {

// A rule without its sid, and how often it alerts.
struct RuleRow {
  u32 alerts;
  std::string keywords;
};

class EngineTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::gpu && !why_no_gpu().empty()) GTEST_SKIP() << why_no_gpu();
  }

  Inspection run(const std::string& rules, const Traffic& traffic) const {
    return inspect(rules, pcap(traffic), options);
  }

  // All the rows go into one run.
  void expect_alerts(const Traffic& traffic, const std::string& header, const std::vector<RuleRow>& rows) const {
    std::string rules;
    for (u32 i = 0; i < rows.size(); ++i) rules += rule(i + 1, header, rows[i].keywords);
    Options unlimited = options;
    unlimited.packet_alert_max = max_u32;
    const Inspection seen = inspect(rules, pcap(traffic), unlimited);
    for (u32 i = 0; i < rows.size(); ++i) EXPECT_EQ(seen.count(i + 1), rows[i].alerts) << rows[i].keywords;
  }

  Options options{GetParam()};
};

// Keywords that match only if the buffer is exactly this value.
inline std::string is(const std::string& buffer, const std::string& value) {
  return buffer + "; content:" + pattern(value) + "; bsize:" + std::to_string(value.size()) + ';';
}

inline std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return info.param == Backend::gpu ? "Gpu" : "Cpu";
}

}  // namespace baleen::test

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BALEEN_ENGINE_SUITE(Suite) \
  using Suite = EngineTest;        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::cpu, Backend::gpu), backend_name)
// NOLINTEND(bugprone-macro-parentheses)
