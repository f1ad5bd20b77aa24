#pragma once

#include <unordered_map>

#include "modules/detect/log_entry.hpp"

namespace baleen {

// Holds what the rules did to each flow until its record comes, and so only if records do come.
class FlowOutcomes {
 public:
  explicit FlowOutcomes(bool flows_are_recorded) : is_on_{flows_are_recorded} {}

  void note(const Event& match, bool alerted, Action on_flow) {
    if (!is_on_ || !match.has_flow() || (!alerted && on_flow == Action::alert)) return;
    FlowOutcome& outcome = by_flow_[match.totals.first_packet];
    outcome.alerted = outcome.alerted || alerted;
    if (outcome.action == Action::alert) outcome.action = on_flow;
  }

  LogEntry completed(LogEntry record) {
    if (record.event->kind != Event::Kind::flow) return record;
    if (const auto known = by_flow_.extract(record.event->totals.first_packet)) record.outcome = known.mapped();
    return record;
  }

 private:
  bool is_on_;
  std::unordered_map<u64, FlowOutcome> by_flow_;
};

}  // namespace baleen
