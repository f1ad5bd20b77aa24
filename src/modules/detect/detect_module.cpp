#include "modules/detect/detect_module.hpp"

#include <algorithm>

#include "modules/detect/detect_lane.hpp"
#include "modules/detect/early_writer.hpp"
#include "modules/detect/tag_stages.hpp"

namespace baleen {
namespace {

// Inline, each packet of a dropped flow is an event, so one that brings none has timed out.
u64 dropped_flow_lifetime_us(const DetectSettings& settings) {
  return settings.prevention.is_on ? longest_silence_us(settings.flow) : flow_state_lifetime_us;
}

Counter counter_of(Objection objection) {
  if (objection == Objection::no_session) return Counter::sessionless_dropped;
  return objection == Objection::unacceptable ? Counter::unacceptable_dropped : Counter::overlap_dropped;
}

}  // namespace

DetectModule::DetectModule(const PlacedRules& rules, const DetectSettings& settings, LogSink& sink)
    : rules_{&rules},
      settings_{settings},
      sink_{sink},
      thresholds_{rules.suppressions()},
      sets_{rules.source()},
      magic_{rules.source()},
      closed_flows_{dropped_flow_lifetime_us(settings)},
      outcomes_{settings.record.flows} {
  settings_.provide(rules.source());
}

u64 DetectModule::bytes_per_flow() const { return DetectLane::bytes_per_flow(rules_->image(), settings_); }

std::unique_ptr<ModuleLane> DetectModule::make_lane(Backend backend, u32 flow_capacity) {
  const Span<RuleCost> costs =
      lane_costs_.emplace_back(backend, settings_.profile ? rules_->image().rules.count : 0).span();
  seats_.push_back({selected_card(backend), flow_capacity});
  return std::make_unique<DetectLane>(backend, flow_capacity, *rules_, settings_, costs, seats_.size() - 1);
}

void DetectModule::revise(const std::any& revision) {
  if (const auto* change = std::any_cast<RuleChange*>(&revision)) use((*change)->rules);
}

void DetectModule::start_anew(const PlacedRules& rules, const DetectSettings& settings) {
  settings_ = settings;
  settings_.provide(rules.source());
  seats_.clear();
  use(rules);
}

// Thresholds, xbits, flow variables and sets go by sid or by name, and so carry on.
void DetectModule::use(const PlacedRules& rules) {
  rules_ = &rules;
  lane_costs_.clear();
  thresholds_.use(rules_->suppressions());
  sets_.use(rules_->source());
  magic_ = FileMagic{rules_->source()};
  sink_.use_rules(rules_->source());
}

std::vector<RuleCost> DetectModule::rule_costs() const {
  std::vector<RuleCost> totals(settings_.profile ? rules_->infos().size() : 0);
  const RuleSet& source = rules_->source();
  const Span<const u32> rule_of_pair = Image{source.bytes.data()}[source.layout.rule_of_pair];
  for (const Buffer<RuleCost>& lane : lane_costs_) {
    std::vector<RuleCost> costs;
    Executor{rules_->backend()}.download(lane.span(), costs);
    for (size_t i = 0; i < costs.size(); ++i) {
      RuleCost& total = totals[i < totals.size() ? i : rule_of_pair[static_cast<u32>(i - totals.size())]];
      total = {total.evaluations + costs[i].evaluations, total.total_ns + costs[i].total_ns,
               std::max(total.longest_ns, costs[i].longest_ns)};
    }
  }
  return totals;
}

void DetectModule::judge(std::span<std::any> outputs, Counts& counts, std::vector<Verdict>& verdicts) {
  const std::span<LogEntry> events = magic_.sift(order_.sort(outputs));
  const auto ordinal_of = [](const LogEntry& own) { return ordinal_in(own.event->place.number); };
  if (settings_.flow.separates_captures) std::ranges::stable_sort(events, {}, ordinal_of);
  entries_.clear();
  EarlyWriter early_writer{sink_, early_entries_};
  for (auto first = events.begin(), unasked = first; first != events.end();) {
    if (settings_.writes_while_judging) early_writer.offer(entries_);
    for (constexpr int ahead = 12; unasked != events.end() && unasked - first < ahead; ++unasked)
      prefetch(*unasked->event);
    const Event& event = *first->event;
    if (settings_.flow.separates_captures && std::exchange(ordinal_, ordinal_of(*first)) != ordinal_of(*first))
      begin_capture(counts);
    if (event.kind > Event::Kind::drop) {
      settle_record(*first++);
      continue;
    }
    const auto last = std::find_if(first, events.end(), [&](const LogEntry& other) {
      return other.event->kind != event.kind || other.event->place != event.place;
    });
    if (event.kind == Event::Kind::match) {
      settle_packet({first, last}, counts);
      if (packet_.outcome.rejection != Rejection::none && event.stamp.number != 0)
        verdicts.push_back({event.stamp.number, packet_.outcome.rejection});
    } else if (settle_drop(*(last - 1), counts)) {  // one with an objection is sorted last
      verdicts.push_back({event.stamp.number});
    }
    first = last;
  }
  early_writer.finish();
  count_given_up(counts);
}

void DetectModule::count_given_up(Counts& counts) {
  counts[Counter::host_state_evicted] +=
      thresholds_.take_given_up() + bits_.take_given_up() + variables_.take_given_up() + tags_.take_given_up() +
      closed_flows_.take_given_up() + outcomes_.take_given_up() + requested_files_.take_given_up();
}

// Sets that rules change carry on, since they are saved as one.
void DetectModule::begin_capture(Counts& counts) {
  count_given_up(counts);
  thresholds_ = Thresholds{rules_->suppressions()};
  bits_ = {};
  variables_ = {};
  tags_ = {};
  closed_flows_ = ClosedFlows{dropped_flow_lifetime_us(settings_)};
}

// The parsers go on with what a dropped flow's ends send, but none of that arrived.
bool DetectModule::follows_drop(const Event& record) {
  if (!settings_.prevention.is_on || record.kind == Event::Kind::flow) return false;
  const ClosedFlows::Closed* flow = closed_flows_.find(record);
  return flow != nullptr && flow->action == Action::drop && record.place.by_packet && flow->place < record.place;
}

void DetectModule::settle_record(const LogEntry& record) {
  const Event& event = *record.event;
  if (outcomes_.hides(event) || follows_drop(event)) return;
  entries_.emplace_back(outcomes_.completed(record)).flowvars = variables_.of(event);
  entries_.back().stores_files = requested_files_.claim(event);
  if (event.kind == Event::Kind::flow) variables_.forget(event);
}

void DetectModule::settle_packet(std::span<const LogEntry> events, Counts& counts) {
  const LogEntry& last = events.back();
  const bool has_packet = last.event->rule == rule_of_tagged_packet;
  const u32 frame_size = has_packet ? Details::unpack(last.packed_details)[Part::frame].size() : 0;
  const bool is_tagged = has_packet && tags_.admit(*last.event, frame_size);
  const size_t first_alert = entries_.size();
  packet_ = {last.event->place};
  if (closed_flows_.find(*last.event) == nullptr)
    settle_matches(apply_shared_state(events.first(events.size() - (has_packet ? 1 : 0)), counts), frame_size, counts);
  for (LogEntry& alert : std::span{entries_}.subspan(first_alert)) alert.verdict = packet_.outcome;
  if (is_tagged) entries_.push_back(last);
}

// Whether the packet is dropped.
bool DetectModule::settle_drop(const LogEntry& candidate, Counts& counts) {
  const Event& event = *candidate.event;
  const auto objection = static_cast<Objection>(event.rule);
  ClosedFlows::Closed* flow = closed_flows_.find(event);
  const bool flow_is_dropped = flow != nullptr && flow->action == Action::drop;
  LogEntry drop = candidate;
  drop.verdict = {Action::drop};
  if (packet_.place == event.place && packet_.drop.rule != nullptr) {
    drop.drop = packet_.drop;
    drop.verdict = packet_.outcome;
  } else if (flow_is_dropped) {
    drop.drop.reason = DropReason::flow;
  } else if (objection == Objection::none || outcomes_.hides(event)) {
    return false;
  } else {
    ++counts[counter_of(objection)];
    const u32* packets = event.totals.packets;
    const DropReason unfollowed = packets[0] + packets[1] == 1 ? DropReason::midstream : DropReason::flow;
    drop.drop = objection == Objection::no_session
                    ? DropFacts{nullptr, unfollowed, packets[event.to_server ? 0 : 1] == 1}
                    : DropFacts{nullptr, DropReason::stream_error};
  }
  if (flow_is_dropped && !std::exchange(flow->drop_is_logged[event.to_server ? 0 : 1], true)) drop.drop.is_news = true;
  entries_.push_back(drop);
  return true;
}

// Gives the matches that stand. Those on the packet go first, and then those of each transaction.
std::span<const LogEntry> DetectModule::apply_shared_state(std::span<const LogEntry> matches, Counts& counts) {
  const auto shares_state = [&](const LogEntry& match) { return rules_->infos()[match.event->rule].shares_state(); };
  if (std::ranges::none_of(matches, shares_state)) return matches;
  standing_.assign(matches.begin(), matches.end());
  std::ranges::stable_sort(standing_, {}, [](const LogEntry& match) {
    return std::pair{match.event->on_message, match.event->transaction};
  });
  size_t kept = 0;
  for (const LogEntry& match : standing_) {
    const RuleInfo& rule = rules_->infos()[match.event->rule];
    const Span<const u32> values = Details::unpack(match.packed_details).items<u32>(Part::set_values);
    if (!bits_.tests_hold(rule, *match.event) || !variables_.tests_hold(rule, *match.event) ||
        !sets_.apply(rule, values, counts))
      continue;
    variables_.store(rule, *match.event, values);
    bits_.apply_changes(rule, *match.event);
    standing_[kept++] = match;
  }
  standing_.resize(kept);
  std::ranges::stable_sort(standing_, {}, [](const LogEntry& match) { return match.event->rule; });
  return standing_;
}

void DetectModule::settle_matches(std::span<const LogEntry> matches, u32 frame_size, Counts& counts) {
  u32 logged = 0;
  for (LogEntry match : matches) {
    const Event& event = *match.event;
    const RuleInfo& rule = rules_->infos()[event.rule];
    if (rule.bypasses) outcomes_.note_bypass(event);
    const auto verdict = thresholds_.apply(rule, event);
    const bool is_listed = settings_.lists_candidates && !thresholds_.suppresses(rule, event);
    match.rule = &rule;
    match.flowvars = variables_.of(event);
    match.action = rule.action;
    if (is_listed) entries_.emplace_back(match).is_candidate = true;
    if (verdict == Thresholds::Verdict::short_of_count) continue;

    requested_files_.add(rule.files_to_store, event);
    const RateFilter* filter = thresholds_.filter_in_force(rule, event);
    const Action action = match.action = filter != nullptr ? filter->action : rule.action;
    if (settings_.tagged_packets) tags_.start(event, rule.tags, frame_size);
    match.blocked = action == Action::drop && settings_.prevention.is_on;
    match.rejects = (filter != nullptr ? filter->rejection : rule.rejection) != Rejection::none;
    if (is_listed) (entries_.back() = match).is_candidate = true;
    const bool alerts = verdict == Thresholds::Verdict::alert && !rule.silent &&
                        (action != Action::pass || rule.action == Action::pass);
    if (alerts && logged++ < settings_.packet_alert_max) {
      entries_.push_back(match);
      ++alert_count_;
    } else if (alerts) {
      ++counts[Counter::alert_overflow];
    }
    const bool acts = action == Action::drop || (action == Action::pass && packet_.drop.rule == nullptr);
    outcomes_.note(event, alerts, acts && event.acts_on_flow ? action : Action::alert);
    if (acts) act(event, rule, filter, counts);
    if (action == Action::pass) return;
  }
}

// Applies a pass or a drop to the packet, and perhaps to its flow.
void DetectModule::act(const Event& match, const RuleInfo& rule, const RateFilter* filter, Counts& counts) {
  const Action action = filter != nullptr ? filter->action : rule.action;
  PacketOutcome& outcome = packet_.outcome;
  outcome.rejection = outcome.rejection | (filter != nullptr ? filter->rejection : rule.rejection);
  if (outcome.action == Action::alert && (action == Action::pass || settings_.prevention.is_on))
    outcome.action = action;
  if (action == Action::drop && packet_.drop.rule == nullptr)
    packet_.drop = {&rule, filter != nullptr ? DropReason::rate_filter : DropReason::rules, true};
  const bool closes = match.acts_on_flow && match.has_flow() && (action == Action::drop || rule.awaits_count());
  if (closes && closed_flows_.close(match, action))
    ++counts[action == Action::drop ? Counter::flow_dropped : Counter::flow_passed];
}

}  // namespace baleen
