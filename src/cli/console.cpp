#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <numeric>

#include "modules/log_text.hpp"

namespace baleen::console {
namespace {

std::ostream* messages = &std::cout;

void list_skipped_rules(const RuleSet& rules) {
  std::map<std::string, u64> by_cause;
  for (const SkippedRule& rule : rules.skipped) ++by_cause[rule.invalid ? "invalid" : rule.cause];
  for (const auto& [cause, count] : by_cause) say(fmt::format("{:>14}  rules: {}", count, cause));
}

void list_stage_times(const StageTimes& times) {
  std::vector<std::pair<std::string_view, StageTime>> stages{times.begin(), times.end()};
  std::ranges::sort(stages, std::greater{}, [](const auto& stage) { return stage.second.total; });
  say("Milliseconds by stage, summed over threads:");
  for (const auto& [name, time] : stages)
    say(fmt::format("{:14.1f}  {}, run {} times", time.total.count() * 1e3, name, time.runs));
}

void list_costliest_rules(std::string_view measure, u64 RuleCost::* time, const RuleSet& rules,
                          const std::vector<RuleCost>& costs) {
  constexpr size_t listed = 10;
  std::vector<size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t rule) { return costs[rule].*time; });
  say(fmt::format("Rules that took the most milliseconds {}:", measure));
  for (const size_t rule : std::span{order}.first(std::min(listed, order.size()))) {
    if (costs[rule].evaluations == 0) break;
    say(fmt::format("{:14.3f}  sid {}, evaluated {} times: {}", static_cast<double>(costs[rule].*time) * 1e-6,
                    rules.infos[rule].sid, costs[rule].evaluations, rules.infos[rule].message));
  }
}

}  // namespace

void leave_standard_output() { messages = &std::cerr; }

void say(std::string_view line) { *messages << printable(line) + '\n' << std::flush; }

void warn(std::string_view line) { std::cerr << "Warning: " + printable(line) + '\n'; }

void error(std::string_view line) { std::cerr << "Error: " + printable(line) + '\n'; }

void describe_rules(const RuleSet& rules, bool verbose) {
  constexpr size_t few = 20;
  const auto invalid = static_cast<size_t>(std::ranges::count(rules.skipped, true, &SkippedRule::invalid));
  const size_t unsupported = rules.skipped.size() - invalid;
  size_t unsupported_named = 0;
  for (const SkippedRule& rule : rules.skipped) {
    if (!rule.invalid && !verbose && unsupported_named++ >= few) continue;
    const std::string name = rule.sid == 0 ? "a rule" : fmt::format("sid {}", rule.sid);
    warn(fmt::format("{}:{}: {} is not loaded: {}", rule.file, rule.line, name, rule.cause));
  }
  if (!verbose && unsupported > few)
    warn(fmt::format("{} more rules are not supported; -v or -T names them", unsupported - few));
  if (!rules.flowbits_never_set.empty()) {
    const auto named =
        std::span{rules.flowbits_never_set}.first(std::min<size_t>(rules.flowbits_never_set.size(), 500));
    const size_t others = rules.flowbits_never_set.size() - named.size();
    warn(fmt::format("rules wait for flowbits that no loaded rule sets: {}{}", fmt::join(named, ", "),
                     others == 0 ? "" : fmt::format(" and {} more", others)));
  }
  say(fmt::format("{} rules successfully loaded, {} invalid, {} not supported", rules.infos.size(), invalid,
                  unsupported));
}

void describe_placement(const Placement& placement, const Plan& plan) {
  for (const std::string& card : placement.unused_cards) warn("a GPU is not used: " + card);
  if (placement.backend == Backend::gpu) return say(fmt::format("Running on the GPU: {}", placement.detail));
  say(fmt::format("Running on the CPU with {} thread{}, because {}", plan.lanes, plan.lanes == 1 ? "" : "s",
                  placement.detail));
}

void describe_ports(const std::vector<Port>& ports, const LiveSettings& settings) {
  static constexpr std::string_view mechanisms[] = {"AF_PACKET", "AF_XDP", "NFQUEUE"};
  for (size_t i = 0; i < ports.size(); ++i) {
    const PortSettings& port = settings.ports[i];
    const size_t queues = ports[i].queues.size();
    say(fmt::format("Listening on {} with {} and {} queue{}{}", port.name(),
                    mechanisms[static_cast<size_t>(port.mechanism)], queues, queues == 1 ? "" : "s",
                    port.forwards_to.empty() ? "" : ", forwarding to " + port.forwards_to));
  }
  if (settings.is_inline())
    say(settings.fails_open ? "Under overload, packets pass uninspected" : "Under overload, packets are dropped");
}

void summarise_ports(const std::vector<PortCounts>& ports) {
  for (const PortCounts& port : ports) {
    say(fmt::format("{}: packets: {}, drops: {}", port.name, port.received + port.kernel_drops, port.kernel_drops));
    for (const auto& [name, member, meaning] : std::span{PortCounts::figures}.subspan(2)) {
      if (port.*member != 0 && member != &PortCounts::released) say(fmt::format("{:>14}  {}", port.*member, meaning));
    }
  }
}

void summarise_replay(const ReplayResult& result) {
  say(fmt::format("Offered {} packets, {} bytes in {:.3f} s: {:.3f} Gbit/s, {:.0f} packets a second", result.packets,
                  result.bytes, result.seconds, static_cast<double>(result.bytes) * 8e-9 / result.seconds,
                  static_cast<double>(result.packets) / result.seconds));
  if (result.planned_seconds > 0 && result.seconds > 1.05 * result.planned_seconds + 0.05)
    warn("that is less than was asked for; --threads adds senders");
  if (result.unsent != 0)
    error(fmt::format("{} packets were not sent: the link would not take them, or they exceed its MTU", result.unsent));
}

void summarise(const Counts& counts, const RuleSet* rules, u64 alerts, double seconds) {
  const auto per_second = [&](Counter counter) { return static_cast<double>(counts[counter]) / seconds; };
  say(fmt::format("Done, time elapsed {:.3f} s", seconds));
  std::string totals = fmt::format("{} packets, {} bytes", counts[Counter::packets], counts[Counter::bytes]);
  if (rules != nullptr || counts[Counter::flows] != 0) totals += fmt::format(", {} flows", counts[Counter::flows]);
  if (rules != nullptr) totals += fmt::format(", {} alerts, {} rules loaded", alerts, rules->infos.size());
  say(totals);
  say(fmt::format("Rate: {:.2f} Gbit/s, {:.2f} million packets a second", per_second(Counter::bytes) * 8e-9,
                  per_second(Counter::packets) * 1e-6));

  const auto reasons = std::span{counts.values}.subspan(static_cast<size_t>(first_skip_reason));
  const bool any_skipped = (rules != nullptr && !rules->skipped.empty()) ||
                           std::ranges::any_of(reasons, [](u64 count) { return count != 0; });
  say(any_skipped ? "Skipped:" : "Skipped: nothing");
  if (rules != nullptr) list_skipped_rules(*rules);
  for (auto i = static_cast<u32>(first_skip_reason); i < counter_count; ++i) {
    if (counts.values[i] != 0) say(fmt::format("{:>14}  {}", counts.values[i], describe(static_cast<Counter>(i))));
  }
}

void show_profile(const StageTimes& times, const RuleSet& rules, const std::vector<RuleCost>& costs) {
  list_stage_times(times);
  if (rules.infos.empty()) return;
  list_costliest_rules("in all", &RuleCost::total_ns, rules, costs);
  list_costliest_rules("at once", &RuleCost::longest_ns, rules, costs);
}

}  // namespace baleen::console
