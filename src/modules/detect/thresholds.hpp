#pragma once

#include "modules/detect/event.hpp"
#include "modules/detect/host_tables.hpp"
#include "rules/rule_info.hpp"

namespace baleen {

// Counts matches across flows, so it must see the events of all lanes in packet order.
class Thresholds {
 public:
  enum class Verdict : u8 {
    alert,
    silenced,  // not logged, but the rule's action applies
    short_of_count,
  };

  explicit Thresholds(Span<const Suppression> suppressions) : suppressions_{suppressions} {}

  // For other rules. A sid keeps its counts.
  void use(Span<const Suppression> suppressions) { suppressions_ = suppressions; }

  bool suppresses(const RuleInfo& rule, const Event& event) const;
  Verdict apply(const RuleInfo& rule, const Event& event);
  // Counts the match for the rule's rate_filter, if it has one. Null unless that applies.
  const RateFilter* filter_in_force(const RuleInfo& rule, const Event& event);

  u64 take_given_up() { return windows_.take_given_up(); }

 private:
  using Owner = std::tuple<u32, u32, Threshold::Kind, Threshold::Track, bool>;  // the last: of a rate_filter
  using Key = std::tuple<Owner, u8, u64, u64, u64, u64>;

  struct Window {
    u64 last_us = 0;  // it includes its end
    u64 count = 0;
    u64 next_alert = 0;    // backoff
    bool filters = false;  // a rate_filter is in force until `last_us`
  };

  static bool covers(const Suppression& suppression, const Endpoints& ends);
  static Key key_of(const RuleInfo& rule, const Threshold& threshold, const Event& event);
  Verdict count(const RuleInfo& rule, const Threshold& threshold, const Event& event);

  Span<const Suppression> suppressions_;
  ExpiringMap<Key, Window> windows_;
};

}  // namespace baleen
