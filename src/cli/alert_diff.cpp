#include "cli/alert_diff.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "cli/console.hpp"
#include "report/log_lines.hpp"

namespace baleen {
namespace {

struct RuleAlerts {
  std::string message;
  std::map<std::string, std::array<u64, 2>> flows;  // how often each alerts in either log
};

using AlertsByRule = std::map<std::pair<u64, u64>, RuleAlerts>;

// Engines spell IPv6 addresses differently.
std::string end_text(const nlohmann::json& event, const std::string& end) {
  std::string address = event.value(end + "_ip", "");
  if (in6_addr bytes{}; inet_pton(AF_INET6, address.c_str(), &bytes) == 1) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    address = fmt::format("[{}]", inet_ntop(AF_INET6, &bytes, text.data(), text.size()));
  }
  const u64 port = event.value(end + "_port", u64{0});
  return port == 0 ? address : fmt::format("{}:{}", address, port);
}

// Ids of flows and times of alerts differ between engines, so a flow is its protocol and its two ends.
void count_alert(const nlohmann::json& event, size_t log, AlertsByRule& rules) {
  const nlohmann::json& alert = event.at("alert");
  RuleAlerts& rule = rules[{alert.value("gid", u64{1}), alert.at("signature_id").get<u64>()}];
  rule.message = alert.value("signature", rule.message);
  std::array ends{end_text(event, "src"), end_text(event, "dest")};
  std::ranges::sort(ends);
  ++rule.flows[fmt::format("{} {} <> {}", event.value("proto", ""), ends[0], ends[1])].at(log);
}

void read_alerts(std::filesystem::path path, size_t log, AlertsByRule& rules) {
  if (std::error_code ignored; is_directory(path, ignored)) path /= "eve.json";
  u64 number = 0;
  for_each_log_line(path, std::string::npos, [&](std::string_view line, bool is_unended) {
    ++number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) return;
    try {
      const nlohmann::json event = nlohmann::json::parse(line);
      if (event.at("event_type") == "alert") count_alert(event, log, rules);
    } catch (const nlohmann::json::exception& error) {
      const bool is_being_written = is_unended && number > 1;
      if (!is_being_written) throw Error(fmt::format("line {} is no EVE record: {}", number, error.what()));
      console::warn(path.string() + " ends in the middle of a record");
    }
  });
}

struct AlertTotals {
  u64 shared = 0;
  std::array<u64, 2> only{};

  void add(const std::array<u64, 2>& counts) {
    const u64 both = std::min(counts[0], counts[1]);
    shared += both;
    only = {only[0] + counts[0] - both, only[1] + counts[1] - both};
  }
  bool agree() const { return only[0] + only[1] == 0; }
  std::string text() const { return fmt::format("{} in both, {} only in A, {} only in B", shared, only[0], only[1]); }
};

void list_flows(const RuleAlerts& rule, u64 most) {
  u64 count = 0;
  for (const auto& [flow, counts] : rule.flows) {
    if (counts[0] != counts[1] && ++count <= most)
      console::say(fmt::format("  A {}, B {}: {}", counts[0], counts[1], flow));
  }
  if (count > most) console::say(fmt::format("  and {} more flows; -v lists them", count - most));
}

}  // namespace

bool compare_alerts(const std::filesystem::path& first, const std::filesystem::path& second, bool lists_all_flows) {
  AlertsByRule rules;
  read_alerts(first, 0, rules);
  read_alerts(second, 1, rules);
  console::say("A: " + first.string());
  console::say("B: " + second.string());
  AlertTotals all;
  for (const auto& [id, rule] : rules) {
    AlertTotals own;
    for (const auto& [flow, counts] : rule.flows) {
      own.add(counts);
      all.add(counts);
    }
    if (own.agree()) continue;
    console::say(fmt::format("[{}:{}] {}: {}", id.first, id.second, rule.message, own.text()));
    list_flows(rule, lists_all_flows ? max_u64 : 5);
  }
  console::say("Alerts: " + all.text());
  return all.agree();
}

}  // namespace baleen
