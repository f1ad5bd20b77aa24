#pragma once

#include <unordered_map>

#include "modules/detect/host_tables.hpp"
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

  void note_bypass(const Event& match) {
    if (!match.has_flow() || match.stamp.number == 0) return;
    bypassed_.forget_expired(match.stamp.time_us);
    bypassed_.try_emplace(match.totals.first_packet, Bypass{match.place, match.stamp.time_us + flow_state_lifetime_us});
  }

  // A flow that is bypassed has no more records but its own.
  bool hides(const Event& record) const {
    if (bypassed_.empty() || record.kind == Event::Kind::flow) return false;
    const auto known = bypassed_.find(record.totals.first_packet);
    return known != bypassed_.end() && known->second.place < record.place;
  }

  LogEntry completed(LogEntry record) {
    if (record.event->kind != Event::Kind::flow) return record;
    if (const auto known = by_flow_.extract(record.event->totals.first_packet)) record.outcome = known.mapped();
    record.outcome.bypassed = bypassed_.erase(record.event->totals.first_packet) > 0;
    return record;
  }

  u64 take_given_up() { return bypassed_.take_given_up(); }

 private:
  struct Bypass {
    EventPlace place;
    u64 last_us;
  };

  bool is_on_;
  std::unordered_map<u64, FlowOutcome> by_flow_;
  ExpiringMap<u64, Bypass> bypassed_;
};

}  // namespace baleen
