#pragma once

#include <future>
#include <unordered_map>

#include "modules/detect/host_tables.hpp"
#include "modules/detect/log_entry.hpp"

namespace baleen {

// Counts alerts by rule and by host, for the closing table.
class AlertTally {
 public:
  struct Row {
    u64 alerts;
    std::string name;
  };

  void add(std::span<const LogEntry> entries);

  // Those with the most alerts first.
  std::vector<Row> top_rules(size_t count) const;
  std::vector<Row> top_hosts(size_t count);

 private:
  static constexpr size_t most_hosts = 1 << 22;  // past this, those with the fewest alerts are forgotten

  struct HostHash {
    size_t operator()(const HostKey& key) const { return hash_word(std::get<1>(key), std::get<2>(key)); }
  };

  void count_hosts();

  std::unordered_map<const RuleInfo*, u64> by_rule_;
  std::unordered_map<HostKey, u64, HostHash> by_host_;
  std::vector<HostKey> uncounted_;
  std::future<void> counting_;  // on another thread, since each count may miss the cache
};

}  // namespace baleen
