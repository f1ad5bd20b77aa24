#pragma once

#include "modules/detect/evaluation.hpp"
#include "modules/detect/event.hpp"
#include "modules/detect/flowbit_history.hpp"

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

BALEEN_HD inline bool is_on_stream(const Match& match, const Unit& unit) {
  return match.on_stream || (unit.kind == Unit::Kind::message && unit.step->is_tcp());
}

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
  FlowbitHistory history;
  List<Event> events;
  Tally tally;

  BALEEN_HD void operator()(u32 first) const {
    const u64 flow = labels[first] >> 32;
    if (first > 0 && labels[first - 1] >> 32 == flow) return;
    const FlowId id = units.flows[static_cast<u32>(flow)].flow;
    const Step* closing_step = nullptr;
    bool bits_changed = true;
    for (u32 i = first; i < labels.size() && labels[i] >> 32 == flow; ++i) {
      const Match match = match_at(i);
      if (id != no_flow) history.note(i, lasting_bits(id), bits_changed);
      bits_changed = false;
      if (!units[match.unit].step->has_flow() || apply_to_flow(match, id, closing_step, bits_changed)) report(match);
    }
  }

  // Once the stage has run, and if a history was kept: the bits of a flow when it came to the step `next`.
  BALEEN_HD FlowbitState bits_before(u32 flow, const Step* next) const {
    const u32 later = partition_point(labels, [&](u64 label) {
      if (label >> 32 != flow) return label >> 32 < flow;
      return units[Match::unpack(matches[static_cast<u32>(label)]).unit].step < next;
    });
    const bool has_later = later < labels.size() && labels[later] >> 32 == flow;
    return has_later ? history.before(later) : lasting_bits(units.flows[flow].flow);
  }

  BALEEN_HD Match match_at(u32 label) const { return Match::unpack(matches[static_cast<u32>(labels[label])]); }
  BALEEN_HD Span<u32> bits_of(FlowId id) const {
    return {flowbits + u64{id} * rules.flowbit_words, rules.flowbit_words};
  }
  BALEEN_HD FlowbitState lasting_bits(FlowId id) const { return {marks[id].first_packet, bits_of(id)}; }

  // Whether the match stands.
  BALEEN_HD bool apply_to_flow(const Match& match, FlowId id, const Step*& closing_step, bool& bits_changed) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    const Unit& unit = units[match.unit];
    FlowMarks& own = marks[id];
    const Span<u32> bits = bits_of(id);
    if (own.first_packet != unit.step->totals.first_packet) {
      own = {unit.step->totals.first_packet};
      for (u32& word : bits) word = 0;
      bits_changed = true;
    }
    if (own.closed && unit.step != closing_step) return false;
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (flowbit.is_test() && !flowbit.holds(rules.image, bits)) return false;
    }
    const bool can_repeat = (rule.milestones & milestone::body) != 0;
    if (can_repeat && !own.alerted[unit.step->side].insert(unit.message.transaction, rule.sid)) return false;
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (!flowbit.is_test()) flowbit.apply(rules.image, bits);
      bits_changed = bits_changed || !flowbit.is_test();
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
    Event event = Event::at(*unit.step, units.ends(unit), unit.to_server);
    event.rule = match.rule;
    event.unit = match.unit;
    event.transaction = unit.message.transaction;
    event.protocol = unit.protocol;
    event.on_message = unit.kind == Unit::Kind::message;
    event.on_stream = is_on_stream(match, unit);
    event.acts_on_flow = rule.acts_on_flow || match.on_stream;
    events.push(event);
  }
};

}  // namespace baleen
