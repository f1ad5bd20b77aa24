#pragma once

#include <map>

#include "modules/detect/event.hpp"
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

  Verdict apply(const RuleInfo& rule, const Event& event);

 private:
  using Key = std::tuple<const Threshold*, u8, u64, u64, u64, u64>;

  struct Window {
    u64 last_us = 0;  // it includes its end
    u64 count = 0;
    u64 next_alert = 0;  // backoff
  };

  static bool covers(const Suppression& suppression, const Endpoints& ends);
  static Key key_of(const Threshold& threshold, const Event& event);
  Verdict count(const Threshold& threshold, const Event& event);
  void forget_closed_windows(u64 now_us);

  Span<const Suppression> suppressions_;
  std::map<Key, Window> windows_;
  size_t forget_at_ = 1 << 16;
};

}  // namespace baleen
