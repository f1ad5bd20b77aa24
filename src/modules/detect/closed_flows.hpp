#pragma once

#include <utility>

#include "modules/detect/host_tables.hpp"
#include "modules/detect/log_entry.hpp"

namespace baleen {

// The flows that a rule has dropped, and those that it has passed if only the host could tell.
class ClosedFlows {
 public:
  struct Closed {
    Action action;
    EventPlace place;
    u64 last_us = 0;
    bool drop_is_logged[2] = {};  // by direction
  };

  // One may be forgotten once no event has come from it for this long.
  explicit ClosedFlows(u64 lifetime_us) : lifetime_us_{lifetime_us} {}

  // False if it was closed already.
  bool close(const Event& match, Action action) {
    flows_.forget_expired(match.stamp.time_us);
    return flows_.try_emplace(match.totals.first_packet, Closed{action, match.place, expiry(match, action)}).second;
  }

  Closed* find(const Event& event) {
    const auto known = flows_.find(event.totals.first_packet);
    if (known == flows_.end()) return nullptr;
    known->second.last_us = expiry(event, known->second.action);
    return &known->second;
  }

  u64 take_given_up() { return flows_.take_given_up(); }

 private:
  // A flow that was passed may live on without an event.
  u64 expiry(const Event& event, Action action) const {
    return event.stamp.time_us + (action == Action::drop ? lifetime_us_ : flow_state_lifetime_us);
  }

  u64 lifetime_us_;
  ExpiringMap<u64, Closed> flows_;  // by first packet
};

}  // namespace baleen
