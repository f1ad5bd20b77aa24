#include "modules/detect/thresholds.hpp"

#include <algorithm>
#include <utility>

#include "capture/record.hpp"

namespace baleen {

Thresholds::Key Thresholds::key_of(const RuleInfo& rule, const Threshold& threshold, const Event& event) {
  using Track = Threshold::Track;
  const Endpoints& ends = event.ends;
  const Owner owner{rule.gid, rule.sid, threshold.kind, threshold.track, rule.thresholds.empty()};
  if (threshold.track == Track::by_rule) return {owner, 0, 0, 0, 0, 0};
  if (threshold.track == Track::by_flow) return {owner, 0, event.totals.first_packet, 0, 0, 0};
  Address first = threshold.track == Track::by_source ? ends.source : ends.destination;
  Address second = threshold.track == Track::by_both ? ends.source : Address{};
  if (second < first) std::swap(first, second);
  return {owner, ends.ip_version, first.high, first.low, second.high, second.low};
}

bool Thresholds::covers(const Suppression& suppression, const Endpoints& ends) {
  using Track = Suppression::Track;
  const auto listed = span_of(suppression.families[ends.ip_version == 6 ? 1 : 0]);
  return suppression.track == Track::always ||
         (suppression.track != Track::by_destination && any_contains(listed, ends.source)) ||
         (suppression.track != Track::by_source && any_contains(listed, ends.destination));
}

bool Thresholds::suppresses(const RuleInfo& rule, const Event& event) const {
  return std::ranges::any_of(rule.suppressions, [&](u32 index) { return covers(suppressions_[index], event.ends); });
}

Thresholds::Verdict Thresholds::apply(const RuleInfo& rule, const Event& event) {
  if (suppresses(rule, event)) return Verdict::silenced;
  for (const Threshold& threshold : rule.thresholds) {
    if (const Verdict verdict = count(rule, threshold, event); verdict != Verdict::alert) return verdict;
  }
  return Verdict::alert;
}

Thresholds::Verdict Thresholds::count(const RuleInfo& rule, const Threshold& threshold, const Event& event) {
  using Kind = Threshold::Kind;
  if (threshold.track == Threshold::Track::by_flow && !event.has_flow()) return Verdict::short_of_count;
  windows_.forget_expired(event.stamp.time_us);
  Window& window = windows_[key_of(rule, threshold, event)];
  if (window.count == 0 || event.stamp.time_us > window.last_us) {
    window = {event.stamp.time_us + threshold.seconds * microseconds_per_second, 0, threshold.count};
  }
  if (threshold.kind == Kind::backoff) window.last_us = event.stamp.time_us + flow_state_lifetime_us;
  const u64 seen = ++window.count;
  switch (threshold.kind) {
    case Kind::limit:
      return seen <= threshold.count ? Verdict::alert : Verdict::silenced;
    case Kind::every:
      return seen % threshold.count == 0 ? Verdict::alert : Verdict::short_of_count;
    case Kind::both:
      if (seen < threshold.count) return Verdict::short_of_count;
      return seen == threshold.count ? Verdict::alert : Verdict::silenced;
    case Kind::detection_filter:
      return seen > threshold.count ? Verdict::alert : Verdict::short_of_count;
    default:
      if (seen != window.next_alert) return Verdict::silenced;
      window.next_alert *= threshold.multiplier;
      return Verdict::alert;
  }
}

const RateFilter* Thresholds::filter_in_force(const RuleInfo& rule, const Event& event) {
  if (rule.rate_filters.empty()) return nullptr;
  const RateFilter& filter = rule.rate_filters.front();
  const Threshold& rate = filter.rate;
  if (rate.track == Threshold::Track::by_flow && !event.has_flow()) return nullptr;
  const u64 now_us = event.stamp.time_us;
  windows_.forget_expired(now_us);
  Window& window = windows_[key_of(rule, rate, event)];
  if (window.count == 0 || now_us > window.last_us) window = {now_us + rate.seconds * microseconds_per_second};
  if (++window.count > rate.count && !std::exchange(window.filters, true))
    window.last_us = now_us + filter.timeout * microseconds_per_second;
  return window.filters ? &filter : nullptr;
}

}  // namespace baleen
