#pragma once

#include <unordered_set>

#include "modules/detect/changing_sets.hpp"
#include "modules/detect/detect_settings.hpp"
#include "modules/detect/file_magic.hpp"
#include "modules/detect/flow_variables.hpp"
#include "modules/detect/log_entry.hpp"
#include "modules/detect/placed_rules.hpp"
#include "modules/detect/rule_cost.hpp"
#include "modules/detect/shared_bits.hpp"
#include "modules/detect/tags.hpp"
#include "modules/detect/thresholds.hpp"
#include "modules/module.hpp"
#include "modules/record/flow_outcomes.hpp"
#include "modules/record/requested_files.hpp"

namespace baleen {

// Intrusion detection. The lanes find matches; this side puts them in packet order and settles which are alerts.
class DetectModule final : public Module {
 public:
  DetectModule(const PlacedRules& rules, const DetectSettings& settings, LogSink& sink);

  u64 alert_count() const { return alert_count_; }
  // By rule, once the lanes are done. Empty unless profiling.
  std::vector<RuleCost> rule_costs() const;
  // Once the lanes are done. Gives the cause for each that could not be written.
  std::vector<std::string> save_sets() const { return sets_.save(); }

  u64 bytes_per_flow() const override;
  bool wants_flow_ends() const override { return settings_.record.needs_traits(); }
  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override;
  void report(std::span<std::any> outputs, Counts& counts) override;

 private:
  void settle_record(const LogEntry& record, std::vector<LogEntry>& entries);
  void settle_packet(std::span<const LogEntry> events, std::vector<LogEntry>& entries, Counts& counts);
  std::span<const LogEntry> apply_shared_state(std::span<const LogEntry> matches, Counts& counts);
  void settle_matches(std::span<const LogEntry> matches, u32 frame_size, std::vector<LogEntry>& entries,
                      Counts& counts);

  const PlacedRules& rules_;
  DetectSettings settings_;
  LogSink& sink_;
  std::vector<Buffer<RuleCost>> lane_costs_;
  Thresholds thresholds_;
  SharedBits bits_;
  ChangingSets sets_;
  FileMagic magic_;
  FlowVariables variables_;
  Tags tags_;
  std::vector<LogEntry> standing_;  // the matches of one packet
  // By first packet: those passed or dropped by a rule that only the host could settle.
  std::unordered_set<u64> closed_flows_;
  FlowOutcomes outcomes_;
  RequestedFiles requested_files_;
  u64 alert_count_ = 0;
};

}  // namespace baleen
