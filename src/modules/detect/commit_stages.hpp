#pragma once

#include "modules/detect/drop_candidate.hpp"
#include "modules/detect/evaluation.hpp"
#include "modules/detect/event.hpp"
#include "modules/detect/flowbit_history.hpp"
#include "modules/detect/tag_reach.hpp"
#include "modules/detect/transaction_halves.hpp"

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

  // The same for transactions that take turns. Each pair is known by a hash, and the oldest gives way.
  BALEEN_HD bool insert_among_many(u32 own_transaction, u32 sid) {
    const auto pair = static_cast<u32>(hash_pair(own_transaction, sid));
    if (transaction != max_u32) count = 0;
    transaction = max_u32;
    for (u32 i = 0; i < lesser(count, capacity); ++i) {
      if (sids[i] == pair) return false;
    }
    sids[count++ % capacity] = pair;
    return true;
  }
};

// What matches leave behind in a flow. It is only looked at when a rule matches, and reset then if it is another's.
struct FlowMarks {
  u64 first_packet = 0;  // of the flow that these belong to
  bool closed = false;   // passed, dropped or bypassed: nothing after this packet is inspected
  bool suspect = false;  // a rule may have dropped it, so each later packet is a DropCandidate
  AlertedRules alerted[2];
  TagReach tags;  // a threshold may yet deny some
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
  u32* variables;
  TransactionHalves* halves;
  FlowbitHistory history;
  List<Event> events;
  List<DropCandidate> drops;  // no room unless the sensor is inline
  Tally tally;

  BALEEN_HD void operator()(u32 first) const {
    const u64 flow = labels[first] >> 32;
    if (first > 0 && labels[first - 1] >> 32 == flow) return;
    const FlowId id = units.flows[static_cast<u32>(flow)].flow;
    const Step* closing_step = nullptr;
    bool bits_changed = true;
    for (u32 i = first; i < labels.size() && labels[i] >> 32 == flow; ++i) {
      Match match = match_at(i);
      if (id != no_flow) history.note(i, lasting_bits(id), bits_changed);
      bits_changed = false;
      if (units[match.unit].step->is_withheld) continue;
      const bool has_flow = units[match.unit].step->has_flow();
      if (has_flow && !apply_to_flow(match, id, closing_step, bits_changed)) continue;
      if (has_flow) close_flow(match, i, marks[id], closing_step);
      if (!drops.room.empty()) list_drops(match, id);
      report(match);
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
    return {variables + u64{id} * rules.variable_words(), rules.variable_words()};
  }
  BALEEN_HD Span<TransactionHalves> halves_of(FlowId id) const {
    return {halves + u64{id} * rules.rule_of_pair.count, rules.rule_of_pair.count};
  }
  BALEEN_HD FlowbitState lasting_bits(FlowId id) const { return {marks[id].first_packet, bits_of(id)}; }

  // Whether the match stands. That of a half becomes one of its whole rule.
  BALEEN_HD bool apply_to_flow(Match& match, FlowId id, const Step* closing_step, bool& bits_changed) const {
    const Unit& unit = units[match.unit];
    FlowMarks& own = marks[id];
    const Span<u32> bits = bits_of(id);
    if (own.first_packet != unit.step->totals.first_packet) {
      own = {unit.step->totals.first_packet};
      for (u32& word : bits) word = 0;
      for (TransactionHalves& pair : halves_of(id)) pair = {};
      bits_changed = true;
    }
    if (own.closed && unit.step != closing_step) return false;
    if (const u32 pair = rules.image[rules.rules][match.rule].pair; pair != Rule::no_pair) {
      if (!halves_of(id)[pair].add(unit.message.transaction, unit.to_server)) return false;
      match.rule = rules.image[rules.rule_of_pair][pair];
    }
    const Rule& rule = rules.image[rules.rules][match.rule];
    if (!tests_hold(rule, bits)) return false;
    const bool can_repeat = (rule.milestones & milestone::body) != 0;
    AlertedRules& alerted = own.alerted[unit.step->side];
    if (can_repeat && !(is_dialogue(unit.protocol) ? alerted.insert_among_many(unit.message.transaction, rule.sid)
                                                   : alerted.insert(unit.message.transaction, rule.sid))) {
      return false;
    }
    bits_changed = apply_changes(rule, bits) || bits_changed;
    const Packet* packet = unit.step->packet;
    for (const Tag& tag : rules.image[rule.session_tags]) {
      if (packet != nullptr)
        own.tags.extend(tag, TagPosition::of(unit.step->totals, packet->time_us), packet->frame_size);
    }
    return true;
  }

  // As in Suricata, a passive sensor also stops inspecting a flow that it would have dropped. The host counts those.
  BALEEN_HD void close_flow(const Match& match, u32 label, FlowMarks& own, const Step*& closing_step) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    const Step* step = units[match.unit].step;
    const bool acts = rule.action != Action::alert && !rule.awaits_count && (rule.acts_on_flow || match.on_stream);
    if (own.closed || !(acts || (rule.bypasses && step->packet != nullptr))) return;
    if (acts && may_be_void(match, label, step)) return;
    if (!acts || rule.action == Action::pass) tally.add(acts ? Counter::flow_passed : Counter::flow_bypassed);
    own.closed = true;
    closing_step = step;
  }

  // A flow that stays open must stay inspected. A pass on the same step may void a drop, and a drop that comes before
  // it in the order of actions voids a pass.
  BALEEN_HD bool may_be_void(const Match& match, u32 label, const Step* step) const {
    const bool is_drop = rules.image[rules.rules][match.rule].action == Action::drop;
    while (label > 0 && units[match_at(label - 1).unit].step == step) --label;
    for (; label < labels.size() && units[match_at(label).unit].step == step; ++label) {
      const u32 other = match_at(label).rule;
      const Rule& rule = rules.image[rules.rules][other];
      if (is_drop ? rule.may_pass : rule.action == Action::drop && other < match.rule) return true;
    }
    return false;
  }

  BALEEN_HD void list_drops(const Match& match, FlowId id) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    const Unit& unit = units[match.unit];
    if (!rule.may_drop || unit.step->packet == nullptr) return;
    drops.push({unit.step, unit.flow});
    if (!unit.step->has_flow() || !(rule.acts_on_flow || match.on_stream) || marks[id].suspect) return;
    marks[id].suspect = true;
    for (const Step* step = unit.step + 1; step != units.flows[unit.flow].steps.end(); ++step) {
      if (step->totals.first_packet != unit.step->totals.first_packet) return;
      if (step->packet != nullptr && !step->is_withheld) drops.push({step, unit.flow});
    }
  }

  BALEEN_HD bool tests_hold(const Rule& rule, Span<u32> words) const {
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (flowbit.is_test() && !flowbit.holds(rules.image, words)) return false;
    }
    for (const Flowint& flowint : rules.image[rule.flowints]) {
      if (flowint.is_test() && !flowint.holds(words.from(rules.flowbit_words))) return false;
    }
    return true;
  }

  // Whether it has any.
  BALEEN_HD bool apply_changes(const Rule& rule, Span<u32> words) const {
    bool changed = false;
    for (const Flowbit& flowbit : rules.image[rule.flowbits]) {
      if (!flowbit.is_test()) flowbit.apply(rules.image, words);
      changed = changed || !flowbit.is_test();
    }
    for (const Flowint& flowint : rules.image[rule.flowints]) {
      if (!flowint.is_test()) flowint.apply(words.from(rules.flowbit_words));
      changed = changed || !flowint.is_test();
    }
    return changed;
  }

  BALEEN_HD void report(const Match& match) const {
    const Rule& rule = rules.image[rules.rules][match.rule];
    if (rule.silent && rule.action == Action::alert && !rule.concerns_host) return;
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
