#pragma once

#include "modules/detect/evaluation.hpp"
#include "modules/detect/event.hpp"

namespace baleen {

// The rules that have alerted on the open transaction of one direction, whose later windows must not repeat them.
// Past its capacity a rule can alert once for each window.
struct AlertedRules {
  static constexpr u32 capacity = 14;

  u32 transaction = 0;
  u32 count = 0;
  u32 sids[capacity] = {};

  // False if it is there already.
  BALEEN_HD bool insert(u32 current_transaction, u32 sid) {
    if (transaction != current_transaction) count = 0;
    transaction = current_transaction;
    for (u32 i = 0; i < count; ++i) {
      if (sids[i] == sid) return false;
    }
    if (count < capacity) sids[count++] = sid;
    return true;
  }
};

// What matches leave behind in a flow. It is only looked at when a rule matches, and reset then if it is another's.
struct FlowMarks {
  u64 first_packet = 0;  // of the flow that these belong to
  bool closed = false;   // passed or dropped: nothing after this packet is inspected
  AlertedRules alerted[2];
};

struct LabelMatches {
  static constexpr const char* name = "commit: label";
  Span<const u64> matches;
  Units units;
  Span<u64> labels;

  BALEEN_HD void operator()(u32 i) const { labels[i] = u64{units[Match::unpack(matches[i]).unit].flow} << 32 | i; }
};

// The first item of each flow applies all of the flow's matches, in order.
struct CommitMatches {
  static constexpr const char* name = "commit";
  RuleImage rules;
  Units units;
  Span<const u64> matches;
  Span<const u64> labels;  // sorted by flow
  Span<FlowMarks> marks;
  u32* flowbits;
  List<Event> events;
  Tally tally;

  BALEEN_HD void operator()(u32 first) const {
    const u64 flow = labels[first] >> 32;
    if (first > 0 && labels[first - 1] >> 32 == flow) return;
    const FlowId id = units.flows[static_cast<u32>(flow)].flow;
    const Step* closing_step = nullptr;
    for (u32 i = first; i < labels.size() && labels[i] >> 32 == flow; ++i) {
      const Match match = Match::unpack(matches[static_cast<u32>(labels[i])]);
      if (!units[match.unit].step->has_flow() || apply_to_flow(match, id, closing_step)) report(match);
    }
  }

  // Whether the match stands.
  BALEEN_HD bool apply_to_flow(const Match& match, FlowId id, const Step*& closing_step) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    const Unit& unit = units[match.unit];
    FlowMarks& own = marks[id];
    const Span<u32> bits{flowbits + u64{id} * rules.flowbit_words, rules.flowbit_words};
    if (own.first_packet != unit.step->totals.first_packet) {
      own = {unit.step->totals.first_packet};
      for (u32& word : bits) word = 0;
    }
    if (own.closed && unit.step != closing_step) return false;
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (flowbit.is_test() && !flowbit.holds(rules.image, bits)) return false;
    }
    const bool can_repeat = (rule.milestones & milestone::body) != 0;
    if (can_repeat && !own.alerted[unit.step->side].insert(unit.message.transaction, rule.sid)) return false;
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (!flowbit.is_test()) flowbit.apply(rules.image, bits);
    }
    // As in Suricata, a passive sensor also stops inspecting a flow that it would have dropped.
    if (rule.action != Action::alert && !rule.awaits_count && !own.closed && (rule.acts_on_flow || match.on_stream)) {
      tally.add(rule.action == Action::pass ? Counter::flow_passed : Counter::flow_dropped);
      own.closed = true;
      closing_step = unit.step;
    }
    return true;
  }

  BALEEN_HD void report(const Match& match) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    if (rule.silent && rule.action == Action::alert) return;
    const Unit& unit = units[match.unit];
    const Step& step = *unit.step;
    Event event{place_of(step), match.rule, unit.message.transaction, step.totals.latest_us, units.ends(unit), {},
                step.totals};
    if (unit.to_server != (step.side == 0)) {
      event.totals = {step.totals.first_packet,
                      step.totals.start_us,
                      step.totals.latest_us,
                      {step.totals.bytes[1], step.totals.bytes[0]},
                      {step.totals.packets[1], step.totals.packets[0]}};
    }
    if (const Packet* packet = step.packet) {
      event.time_us = packet->time_us;
      event.frame = {packet->frame, packet->frame_size};
      event.link_type = packet->link_type;
      event.came_by = packet->came_by;
      if (packet->outermost != nullptr) {
        event.tunnel = packet->outermost->ends;
        event.tunnel_was_rebuilt = packet->outermost->rebuilt;
      }
      event.is_icmp = packet->layer == Layer::icmp;
      if (event.is_icmp) event.icmp = packet->icmp;
    }
    event.protocol = unit.protocol;
    event.to_server = unit.to_server;
    event.on_message = unit.kind == Unit::Kind::message;
    event.acts_on_flow = rule.acts_on_flow || match.on_stream;
    events.push(event);
  }

  BALEEN_HD static EventPlace place_of(const Step& step) {
    using Cause = EventPlace::Cause;
    const auto by_packet = [&](const Packet& packet, Cause cause) {
      return EventPlace{step.clock, true, packet.number, static_cast<u8>(most_tunnels - packet.ends.depth), cause};
    };
    if (step.packet != nullptr) return by_packet(*step.packet, step.packet->rebuilt ? Cause::datagram : Cause::packet);
    const Cause cause = step.side == 0 ? Cause::client_ended : Cause::server_ended;
    if (step.replaced_by != nullptr) return by_packet(*step.replaced_by, cause);
    return {step.clock, false, step.totals.first_packet, most_tunnels, cause};
  }
};

}  // namespace baleen
