#pragma once

#include <array>

#include "hunt/hunt_settings.hpp"
#include "output/eve/format.hpp"
#include "output/log_file.hpp"
#include "output/run_stats.hpp"

namespace baleen {

// What a shard leaves for `merge`: each record and each match, with its place among those of all shards and its lines
// for each log. docs/hunting.md has the format.
class ShardJournal {
 public:
  static constexpr const char* name = "shard.jsonl";
  static constexpr u32 version = 1;
  static constexpr std::array threshold_kinds{"limit", "threshold", "both", "detection_filter", "backoff"};
  static constexpr std::array threshold_tracks{"by_src", "by_dst", "by_both", "by_rule", "by_flow"};

  struct Header {
    HuntSettings hunt;
    std::string identity;  // the same for all shards of a hunt
    u32 packet_alert_max;
  };

  // One that goes on already has its header.
  ShardJournal(const Header& header, const OutputSettings& output, const RuleFacts& rules,
               const CaptureTimeline& timeline, bool goes_on);

  void write(std::span<const LogEntry> entries);
  void finish(const RunStats& stats, const std::vector<std::string>& faults);

 private:
  void put_place(const Event& event);
  void put_match(const LogEntry& match);

  bool shares_flows_;
  LogFile file_;
  std::vector<EveFormat> eve_;
  size_t fast_logs_;
  JsonWriter out_;
};

}  // namespace baleen
