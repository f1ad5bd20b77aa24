#include "modules/detect/detect_module.hpp"

#include <algorithm>

#include "modules/detect/detect_lane.hpp"
#include "modules/detect/tag_stages.hpp"

namespace baleen {

DetectModule::DetectModule(const PlacedRules& rules, const DetectSettings& settings, LogSink& sink)
    : rules_{rules},
      settings_{settings},
      sink_{sink},
      thresholds_{rules.suppressions()},
      sets_{rules.source()},
      magic_{rules.source()},
      outcomes_{settings.record.flows} {
  settings_.proto.provide(rules.image().fields);
  settings_.record.contexts = std::ranges::any_of(
      rules.infos(), [](const RuleInfo& rule) { return !rule.contexts.empty() || rule.needs_values(); });
}

u64 DetectModule::bytes_per_flow() const { return DetectLane::bytes_per_flow(rules_.image(), settings_); }

std::unique_ptr<ModuleLane> DetectModule::make_lane(Backend backend, u32 flow_capacity) {
  const Span<RuleCost> costs =
      lane_costs_.emplace_back(backend, settings_.profile ? rules_.image().rules.count : 0).span();
  return std::make_unique<DetectLane>(backend, flow_capacity, rules_, settings_, costs);
}

std::vector<RuleCost> DetectModule::rule_costs() const {
  std::vector<RuleCost> totals(settings_.profile ? rules_.infos().size() : 0);
  const RuleSet& source = rules_.source();
  const Span<const u32> rule_of_pair = Image{source.bytes.data()}[source.layout.rule_of_pair];
  for (const Buffer<RuleCost>& lane : lane_costs_) {
    std::vector<RuleCost> costs;
    Executor{rules_.backend()}.download(lane.span(), costs);
    for (size_t i = 0; i < costs.size(); ++i) {
      RuleCost& total = totals[i < totals.size() ? i : rule_of_pair[static_cast<u32>(i - totals.size())]];
      total = {total.evaluations + costs[i].evaluations, total.total_ns + costs[i].total_ns,
               std::max(total.longest_ns, costs[i].longest_ns)};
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
      settle_record(*first++, entries);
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

void DetectModule::settle_record(const LogEntry& record, std::vector<LogEntry>& entries) {
  const Event& event = *record.event;
  if (outcomes_.hides(event)) return;
  entries.emplace_back(outcomes_.completed(record)).flowvars = variables_.of(event);
  entries.back().stores_files = requested_files_.claim(event);
  if (event.kind == Event::Kind::flow) variables_.forget(event);
}

void DetectModule::settle_packet(std::span<const LogEntry> events, std::vector<LogEntry>& entries, Counts& counts) {
  const LogEntry& last = events.back();
  const bool has_packet = last.event->rule == rule_of_tagged_packet;
  const u32 frame_size = has_packet ? Details::unpack(last.packed_details)[Part::frame].size() : 0;
  const bool is_tagged = has_packet && tags_.admit(*last.event, frame_size);
  if (!closed_flows_.contains(last.event->totals.first_packet))
    settle_matches(apply_shared_state(events.first(events.size() - (has_packet ? 1 : 0)), counts), frame_size, entries,
                   counts);
  if (is_tagged) entries.push_back(last);
}

// Gives the matches that stand. Those on the packet go first, and then those of each transaction.
std::span<const LogEntry> DetectModule::apply_shared_state(std::span<const LogEntry> matches, Counts& counts) {
  const auto shares_state = [&](const LogEntry& match) { return rules_.infos()[match.event->rule].shares_state(); };
  if (std::ranges::none_of(matches, shares_state)) return matches;
  standing_.assign(matches.begin(), matches.end());
  std::ranges::stable_sort(standing_, {}, [](const LogEntry& match) {
    return std::pair{match.event->on_message, match.event->transaction};
  });
  size_t kept = 0;
  for (const LogEntry& match : standing_) {
    const RuleInfo& rule = rules_.infos()[match.event->rule];
    const Span<const u32> values = Details::unpack(match.packed_details).items<u32>(Part::set_values);
    if (!bits_.tests_hold(rule, *match.event) || !variables_.tests_hold(rule, *match.event) ||
        !magic_.tests_hold(match.event->rule, values) || !sets_.apply(rule, values, counts))
      continue;
    variables_.store(rule, *match.event, values);
    bits_.apply_changes(rule, *match.event);
    standing_[kept++] = match;
  }
  standing_.resize(kept);
  std::ranges::stable_sort(standing_, {}, [](const LogEntry& match) { return match.event->rule; });
  return standing_;
}

void DetectModule::settle_matches(std::span<const LogEntry> matches, u32 frame_size, std::vector<LogEntry>& entries,
                                  Counts& counts) {
  u32 logged = 0;
  for (LogEntry match : matches) {
    const Event& event = *match.event;
    const RuleInfo& rule = rules_.infos()[event.rule];
    if (rule.bypasses) outcomes_.note_bypass(event);
    const auto verdict = thresholds_.apply(rule, event);
    if (verdict == Thresholds::Verdict::short_of_count) continue;

    requested_files_.add(rule.files_to_store, event);
    match.rule = &rule;
    match.flowvars = variables_.of(event);
    const Action action = match.action = thresholds_.action_of(rule, event);
    if (settings_.tagged_packets) tags_.start(event, rule.tags, frame_size);
    match.blocked = action == Action::drop && settings_.prevention;
    const bool alerts = verdict == Thresholds::Verdict::alert && !rule.silent &&
                        (action != Action::pass || rule.action == Action::pass);
    if (alerts && logged++ < settings_.packet_alert_max) {
      entries.push_back(match);
      ++alert_count_;
    } else if (alerts) {
      ++counts[Counter::alert_overflow];
    }
    outcomes_.note(event, alerts, event.acts_on_flow ? action : Action::alert);
    const bool closes_here = action != Action::alert && rule.awaits_count() && event.acts_on_flow;
    if (closes_here && event.has_flow() && closed_flows_.insert(event.totals.first_packet).second) {
      ++counts[action == Action::drop ? Counter::flow_dropped : Counter::flow_passed];
    }
    if (action == Action::pass) return;
  }
}

}  // namespace baleen
