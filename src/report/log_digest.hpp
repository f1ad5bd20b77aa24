#pragma once

#include <unordered_map>

#include "report/json_line.hpp"
#include "report/log_time.hpp"
#include "report/timeline.hpp"

namespace baleen {

using RuleNumber = std::pair<u64, u64>;  // gid and sid

struct RuleTally {
  std::string signature;
  u64 severity = 0;
  u64 alerts = 0;
};

struct HostTally {
  u64 alerts = 0;
  u64 as_source = 0;
  u64 as_destination = 0;
  u64 worst_severity = max_u64;
};

struct ListedAlert {
  // Which alerts stay when there are too many: the lowest rank, and then the earliest in the log.
  std::pair<u64, u64> precedence;
  LogTime time;
  RuleNumber rule;
  u64 severity = 0;
  std::string source;
  std::string destination;
  std::vector<std::pair<std::string_view, std::string>> details;  // by their names in the page
};

// What a report says of a log. Its memory grows with the rules and hosts, and not with the alerts.
struct LogDigest {
  static constexpr size_t most_listed = 10'000;

  void add_line(std::string_view line);

  u64 alerts = 0;
  u64 lines = 0;  // that are not blank
  u64 unreadable_lines = 0;
  LogTime first;
  LogTime last;
  Timeline timeline;
  std::map<RuleNumber, RuleTally> rules;
  std::unordered_map<std::string, HostTally> hosts;
  std::vector<ListedAlert> listed;  // a heap, with the next to give way on top

 private:
  bool add_alert();
  u64 count_hosts(const ListedAlert& alert);
  void list(ListedAlert alert);

  JsonLine record_;
};

}  // namespace baleen
