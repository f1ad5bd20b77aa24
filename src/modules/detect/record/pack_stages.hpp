#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/record/record_stages.hpp"
#include "modules/detect/set_value_stage.hpp"

// Which matches stand is known only on commit, when nothing may be allocated. So room is measured for all of them.
namespace baleen {

struct AlertDetails {
  RecordSettings settings;
  RuleImage rules;
  Units units;
  Visits visits;
  SetValues set_values;

  // All but the flowbits.
  BALEEN_HD Details of(u32 index, u32 rule_index, bool on_stream) const {
    const Rule& rule = rules.image[rules.rules][rule_index];
    const Unit& unit = units[index];
    const Packet* packet = unit.step->packet;
    const u64 label = visits.label(unit.flow, index);
    const u32 visit = visits.first_from(label);
    Details details = visit < visits.labels.size() && visits.labels[visit] == label ? visits.details[visit] : Details{};
    if (unit.kind == Unit::Kind::message && unit.protocol == AppProtocol::dns)
      details[Part::request] = unit.message.wire.from(unit.message.head_size);
    const bool in_dialogue = unit.kind == Unit::Kind::message && is_dialogue(unit.protocol);
    if (in_dialogue) {
      const Details own = details_of_dialogue(unit);
      details[Part::request] = own[Part::request];
      const u64 payload_position = details.facts.payload_position;
      details.facts = own.facts;
      details.facts.payload_position = payload_position;
    }
    details.facts.first_protocol = unit.first_protocol;
    if (!settings.messages) details[Part::request] = details[Part::response] = {};
    const bool is_frame = in_dialogue && unit.message.milestones == milestone::record;
    if (in_dialogue ? is_frame && settings.messages : settings.bodies) details[Part::body] = unit.body;
    if (settings.frames && packet != nullptr) details[Part::frame] = {packet->frame, packet->frame_size};
    if (!on_stream) {
      details[Part::payload] = settings.payload_limit != 0 && packet != nullptr ? packet->payload() : Bytes{};
      details[Part::gaps] = {};
    }
    if (rule.defers_lookups) details[Part::set_values] = set_values.of(index, rule_index);
    u32 contexts = 0;
    if (settings.contexts) Evaluation::for_each_context(rules.image, rule, unit, [&](u32 /*entry*/) { ++contexts; });
    details.set<u32>(Part::contexts, {nullptr, contexts});
    return details;
  }
};

// Its items are the matches, and then the records.
struct MeasureDetails {
  static constexpr const char* name = "record: measure";
  AlertDetails alerts;
  Span<const u64> matches;
  Span<const DraftRecord> drafts;
  u64* total;

  BALEEN_HD void operator()(u32 i) const {
    const RuleImage& rules = alerts.rules;
    const u32 bits = alerts.settings.flowbits ? round_up(4 * rules.variable_words(), Details::alignment) : 0;
    if (i >= matches.size()) {
      add_to(total, drafts[i - matches.size()].details.packed_size() + bits);
      return;
    }
    const Match match = Match::unpack(matches[i]);
    const Rule& rule = rules.image[rules.rules][match.rule];
    if (rule.silent && !rule.defers_lookups) return;
    add_to(total,
           alerts.of(match.unit, match.rule, is_on_stream(match, alerts.units[match.unit])).packed_size() + bits);
  }
};

// Its items are the matches that stand, and then the records.
struct PackDetails {
  static constexpr const char* name = "record: pack";
  CommitMatches committed;
  AlertDetails alerts;
  Span<Event> matches;
  Span<const DraftRecord> drafts;
  Span<Event> records;
  List<u8> bytes;

  BALEEN_HD void operator()(u32 i, Team team) const {
    if (i >= matches.size()) {
      const DraftRecord& draft = drafts[i - matches.size()];
      Details details = draft.details;
      const u32 at = pack(details, draft.event, draft.flow, draft.next_step, team);
      if (!team.leads()) return;
      records[i - matches.size()] = draft.event;
      records[i - matches.size()].details_at = at;
      return;
    }
    Event& event = matches[i];
    const Rule& rule = alerts.rules.image[alerts.rules.rules][event.rule];
    if (rule.silent && !rule.defers_lookups) return;
    const Unit& unit = alerts.units[event.unit];
    Details details = alerts.of(event.unit, event.rule, event.on_stream);
    const u32 at = pack(details, event, unit.flow, unit.step + 1, team);
    if (!team.leads()) return;
    event.details_at = at;
    const u32 context_room = round_up(details[Part::contexts].size(), Details::alignment);
    auto* entries = reinterpret_cast<u32*>(bytes.room.data() + at + details.packed_size() - context_room);
    if (context_room > 0)
      Evaluation::for_each_context(alerts.rules.image, rule, unit, [&](u32 entry) { *entries++ = entry; });
  }

  BALEEN_HD u32 pack(Details& details, const Event& event, u32 flow, const Step* next_step, Team team) const {
    if (committed.history.words != 0 && event.has_flow()) {
      const FlowbitState bits = committed.bits_before(flow, next_step);
      u32 used = bits.first_packet == event.totals.first_packet ? bits.words.size() : 0;
      while (used > 0 && bits.words[used - 1] == 0) --used;
      details.set<u32>(Part::flowbits, bits.words.first(used));
    }
    return details.append_to(bytes, team);
  }
};

}  // namespace baleen
