#pragma once

#include <random>
#include <unordered_map>

#include "exec/memory.hpp"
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
  std::vector<Row> top_hosts(size_t count) const;

 private:
  static constexpr u32 most_hosts = 3 << 20;  // past this, those with the fewest alerts are forgotten

  struct Host {
    Address address;
    u64 ip_version : 8;
    u64 alerts : 56;  // 0 in a free slot
  };

  u32 home_of(const Host& host) const;
  Host& slot_of(const Host& host) const;
  void make_room();

  std::unordered_map<const RuleInfo*, u64> by_rule_;
  // Open addressing. With a node for each host, a flood from forged addresses would cost more to count than to log.
  Buffer<Host> hosts_{Backend::cpu, kib};
  u32 host_count_ = 0;
  u64 seed_ = std::random_device{}();
};

}  // namespace baleen
