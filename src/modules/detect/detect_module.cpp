#include "modules/detect/detect_module.hpp"

#include <algorithm>

#include "modules/detect/detect_lane.hpp"

namespace baleen {

DetectModule::DetectModule(const PlacedRules& rules, const DetectSettings& settings, AlertSink& sink)
    : rules_{rules}, settings_{settings}, sink_{sink}, thresholds_{rules.suppressions()} {}

u64 DetectModule::bytes_per_flow() const { return DetectLane::bytes_per_flow(rules_.image()); }

std::unique_ptr<ModuleLane> DetectModule::make_lane(Backend backend, u32 flow_capacity) {
  const Span<RuleCost> costs =
      lane_costs_.emplace_back(backend, settings_.profile ? rules_.image().rules.count : 0).span();
  return std::make_unique<DetectLane>(backend, flow_capacity, rules_, settings_, costs);
}

std::vector<RuleCost> DetectModule::rule_costs() const {
  std::vector<RuleCost> totals(settings_.profile ? rules_.infos().size() : 0);
  for (const Buffer<RuleCost>& lane : lane_costs_) {
    std::vector<RuleCost> costs;
    Executor{rules_.backend()}.download(lane.span(), costs);
    for (size_t i = 0; i < costs.size(); ++i) {
      totals[i] = {totals[i].evaluations + costs[i].evaluations, totals[i].total_ns + costs[i].total_ns,
                   std::max(totals[i].longest_ns, costs[i].longest_ns)};
    }
  }
  return totals;
}

void DetectModule::report(std::span<std::any> outputs, Counts& counts) {
  std::vector<const HostEvent*> matches;
  for (const std::any& output : outputs) {
    for (const HostEvent& match : std::any_cast<const std::vector<HostEvent>&>(output)) matches.push_back(&match);
  }
  // One thread made all the events of a packet, so a stable sort keeps its transactions in order.
  std::ranges::stable_sort(matches, {},
                           [](const HostEvent* match) { return std::tie(match->event.place, match->event.rule); });

  std::vector<Alert> alerts;
  for (auto first = matches.begin(); first != matches.end();) {
    const auto last = std::find_if(first, matches.end(),
                                   [&](const HostEvent* match) { return match->event.place != (*first)->event.place; });
    settle_packet({first, last}, alerts, counts);
    first = last;
  }
  alert_count_ += alerts.size();
  sink_.write(alerts);
}

void DetectModule::settle_packet(std::span<const HostEvent* const> matches, std::vector<Alert>& alerts,
                                 Counts& counts) {
  if (closed_flows_.contains(matches.front()->event.totals.first_packet)) return;
  u32 logged = 0;
  for (const HostEvent* match : matches) {
    const Event& event = match->event;
    const RuleInfo& rule = rules_.infos()[event.rule];
    const auto verdict = thresholds_.apply(rule, event);
    if (verdict == Thresholds::Verdict::short_of_count) continue;

    const bool blocked = rule.action == Action::drop && settings_.prevention;
    if (verdict == Thresholds::Verdict::alert && !rule.silent) {
      if (logged++ < settings_.packet_alert_max) {
        alerts.push_back({event, rule, span_of(match->frame), blocked});
      } else {
        ++counts[Counter::alert_overflow];
      }
    }
    const bool closes_here = rule.action != Action::alert && rule.awaits_count() && event.acts_on_flow;
    if (closes_here && event.has_flow() && closed_flows_.insert(event.totals.first_packet).second) {
      ++counts[rule.action == Action::drop ? Counter::flow_dropped : Counter::flow_passed];
    }
    if (rule.action == Action::pass) return;
  }
}

}  // namespace baleen
