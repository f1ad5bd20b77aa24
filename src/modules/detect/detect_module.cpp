#include "modules/detect/detect_module.hpp"

#include <algorithm>

#include "modules/detect/detect_lane.hpp"

namespace baleen {

DetectModule::DetectModule(const PlacedRules& rules, const DetectSettings& settings, LogSink& sink)
    : rules_{rules},
      settings_{settings},
      sink_{sink},
      thresholds_{rules.suppressions()},
      outcomes_{settings.record.flows} {
  settings_.proto.provide(rules.image().fields);
  settings_.record.contexts =
      std::ranges::any_of(rules.infos(), [](const RuleInfo& rule) { return !rule.contexts.empty(); });
}

u64 DetectModule::bytes_per_flow() const { return DetectLane::bytes_per_flow(rules_.image(), settings_); }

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
  const std::vector<LogEntry> events = in_packet_order(outputs);
  std::vector<LogEntry> entries;
  entries.reserve(events.size());
  for (auto first = events.begin(); first != events.end();) {
    if (first->event->kind != Event::Kind::match) {
      entries.push_back(outcomes_.completed(*first++));
      entries.back().stores_files = requested_files_.claim(*entries.back().event);
      continue;
    }
    const auto last = std::find_if(first, events.end(), [&](const LogEntry& other) {
      return other.event->kind != Event::Kind::match || other.event->place != first->event->place;
    });
    settle_packet({first, last}, entries, counts);
    first = last;
  }
  sink_.write(entries);
}

void DetectModule::settle_packet(std::span<const LogEntry> matches, std::vector<LogEntry>& entries, Counts& counts) {
  if (closed_flows_.contains(matches.front().event->totals.first_packet)) return;
  u32 logged = 0;
  for (LogEntry match : matches) {
    const Event& event = *match.event;
    const RuleInfo& rule = rules_.infos()[event.rule];
    const auto verdict = thresholds_.apply(rule, event);
    if (verdict == Thresholds::Verdict::short_of_count) continue;

    requested_files_.add(rule.files_to_store, event);
    match.rule = &rule;
    match.blocked = rule.action == Action::drop && settings_.prevention;
    const bool alerts = verdict == Thresholds::Verdict::alert && !rule.silent;
    if (alerts && logged++ < settings_.packet_alert_max) {
      entries.push_back(match);
      ++alert_count_;
    } else if (alerts) {
      ++counts[Counter::alert_overflow];
    }
    outcomes_.note(event, alerts, event.acts_on_flow ? rule.action : Action::alert);
    const bool closes_here = rule.action != Action::alert && rule.awaits_count() && event.acts_on_flow;
    if (closes_here && event.has_flow() && closed_flows_.insert(event.totals.first_packet).second) {
      ++counts[rule.action == Action::drop ? Counter::flow_dropped : Counter::flow_passed];
    }
    if (rule.action == Action::pass) return;
  }
}

}  // namespace baleen
