#pragma once

#include <deque>
#include <map>

#include "modules/detect/detect_settings.hpp"
#include "modules/detect/log_entry.hpp"
#include "modules/detect/placed_rules.hpp"
#include "modules/explain/attempt.hpp"
#include "modules/explain/ladder.hpp"
#include "modules/module.hpp"

namespace baleen {

// By the number of the flow's first packet, or of a packet that has no flow.
using Attempts = std::map<u64, Attempt>;

// Runs a ladder beside the detection, on the CPU, where it can read the buffers. It stands between that and the logs to
// count the rule's real alerts, and holds an Attempt for every flow of the run.
class ExplainModule final : public Module, public LogSink {
 public:
  ExplainModule(u32 sid, const Ladder& ladder, const DetectSettings& settings, LogSink& logs);

  // Once the lanes are done.
  Attempts take_attempts();
  const std::map<u64, u32>& alerts_by_flow() const { return alerts_by_flow_; }

  u64 bytes_per_flow() const override;
  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override;
  void report(std::span<std::any> /*outputs*/, Counts& /*counts*/) override {}
  void write(std::span<LogEntry> entries) override;

 private:
  u32 sid_;
  const Ladder& ladder_;
  PlacedRules rungs_;
  DetectSettings settings_;
  LogSink& logs_;
  std::deque<Attempts> lanes_;
  std::map<u64, u32> alerts_by_flow_;
};

}  // namespace baleen
