#pragma once

#include "modules/detect/host_tables.hpp"
#include "modules/detect/log_entry.hpp"

namespace baleen {

// What pcre has captured for each flow. Only the host keeps it, since its size has no bound that suits the device.
class FlowVariables {
 public:
  // Null if there are none. Later changes leave it as it is.
  std::shared_ptr<const NamedTexts> of(const Event& event) const;
  bool tests_hold(const RuleInfo& rule, const Event& event) const;
  // Stores the captures among a match's SetValues.
  void store(const RuleInfo& rule, const Event& event, Span<const u32> values);
  void forget(const Event& event) { by_flow_.erase(event.totals.first_packet); }

  u64 take_given_up() { return by_flow_.take_given_up(); }

 private:
  struct Stored {
    std::shared_ptr<const NamedTexts> texts;
    u64 last_us = 0;
  };

  ExpiringMap<u64, Stored> by_flow_;  // by first packet
};

}  // namespace baleen
