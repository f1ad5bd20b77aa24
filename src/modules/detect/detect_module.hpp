#pragma once

#include "modules/detect/changing_sets.hpp"
#include "modules/detect/closed_flows.hpp"
#include "modules/detect/detect_settings.hpp"
#include "modules/detect/event_order.hpp"
#include "modules/detect/file_magic.hpp"
#include "modules/detect/flow_variables.hpp"
#include "modules/detect/log_entry.hpp"
#include "modules/detect/record/flow_outcomes.hpp"
#include "modules/detect/record/requested_files.hpp"
#include "modules/detect/rule_change.hpp"
#include "modules/detect/rule_cost.hpp"
#include "modules/detect/shared_bits.hpp"
#include "modules/detect/tags.hpp"
#include "modules/detect/thresholds.hpp"
#include "modules/module.hpp"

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
  StagedFiles stage_sets() const { return sets_.stage(); }

  // For Intake::revise, which takes its address. Any thread may ask, but not while an earlier one is on its way. Both
  // sets of rules have to last until it is taken up. Throws Error.
  RuleChange prepare_change(const PlacedRules& rules) const { return {*rules_, rules, seats_}; }
  // Once its lanes are gone, for others that start without flows. All that reaches across flows carries on.
  void start_anew(const PlacedRules& rules, const DetectSettings& settings);
  // On the reporting thread. False if rules do not change that set, and so the device has it.
  bool edit_set(const std::string& name, const std::string& key, bool add) { return sets_.edit(name, key, add); }

  u64 bytes_per_flow() const override;
  bool wants_flow_ends() const override { return settings_.record.needs_traits(); }
  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override;
  void revise(const std::any& revision) override;
  void judge(std::span<std::any> outputs, Counts& counts, std::vector<Verdict>& verdicts) override;
  void report(std::span<std::any> /*outputs*/, Counts& /*counts*/) override { sink_.write(entries_); }

 private:
  // Of the last packet that had matches.
  struct SettledPacket {
    EventPlace place;
    PacketOutcome outcome;
    DropFacts drop;
  };

  void use(const PlacedRules& rules);
  void count_given_up(Counts& counts);
  void begin_capture(Counts& counts);
  bool follows_drop(const Event& record);
  void settle_record(const LogEntry& record);
  void settle_packet(std::span<const LogEntry> events, Counts& counts);
  std::span<const LogEntry> apply_shared_state(std::span<const LogEntry> matches, Counts& counts);
  void settle_matches(std::span<const LogEntry> matches, u32 frame_size, Counts& counts);
  void act(const Event& match, const RuleInfo& rule, const RateFilter* filter, Counts& counts);
  bool settle_drop(const LogEntry& candidate, Counts& counts);

  const PlacedRules* rules_;
  DetectSettings settings_;
  LogSink& sink_;
  std::vector<RuleChange::Seat> seats_;
  std::vector<Buffer<RuleCost>> lane_costs_;
  EventOrder order_;
  Thresholds thresholds_;
  SharedBits bits_;
  ChangingSets sets_;
  FileMagic magic_;
  FlowVariables variables_;
  Tags tags_;
  std::vector<LogEntry> standing_;  // the matches of one packet
  std::vector<LogEntry> entries_;   // of the batch
  std::vector<LogEntry> early_entries_;
  SettledPacket packet_;
  ClosedFlows closed_flows_;
  FlowOutcomes outcomes_;
  RequestedFiles requested_files_;
  u64 alert_count_ = 0;
  u32 ordinal_ = 0;  // of the capture at hand, if each is on its own
};

}  // namespace baleen
