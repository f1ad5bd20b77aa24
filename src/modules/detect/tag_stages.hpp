#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/record/details.hpp"

// The device sends every packet that may be tagged, and the host picks those that are.
namespace baleen {

// The `rule` of such a packet's event, which puts it after the packet's matches.
constexpr u32 rule_of_tagged_packet = max_u32;

struct MarkTaggingFlows {
  static constexpr const char* name = "tag: mark";
  RuleImage rules;
  Units units;
  Span<const u64> matches;
  Span<u64> tagging;  // the matches that tag, for each flow and then for all

  BALEEN_HD void operator()(u32 i) const {
    const Match match = Match::unpack(matches[i]);
    if (rules.image[rules.rules][match.rule].session_tags.empty()) return;
    add_to(&tagging[units[match.unit].flow], 1);
    add_to(&tagging[tagging.size() - 1], 1);
  }
};

struct ListTaggedPackets {
  static constexpr const char* name = "tag: list";
  Units units;
  bool takes_all;
  Span<const u64> tagging;
  Span<const FlowMarks> marks;
  List<u32> listed;
  u64* total;

  BALEEN_HD static Details details_of(const Packet& packet) {
    Details details;
    details[Part::frame] = {packet.frame, packet.frame_size};
    return details;
  }

  BALEEN_HD void operator()(u32 index) const {
    const Unit& unit = units[index];
    if (unit.kind != Unit::Kind::packet || unit.step->packet == nullptr || unit.step->is_withheld) return;
    if (!takes_all && !may_be_tagged(unit)) return;
    listed.push(index);
    add_to(total, details_of(*unit.step->packet).packed_size());
  }

  BALEEN_HD bool may_be_tagged(const Unit& unit) const {
    const Step& step = *unit.step;
    const FlowId id = units.flows[unit.flow].flow;
    if (id == no_flow || !step.has_flow()) return false;
    return tagging[unit.flow] != 0 || (marks[id].first_packet == step.totals.first_packet &&
                                       marks[id].tags.covers(TagPosition::of(step.totals, step.packet->time_us)));
  }
};

struct PackTaggedPackets {
  static constexpr const char* name = "tag: pack";
  Units units;
  Span<const u32> listed;
  Span<Event> events;
  List<u8> bytes;

  BALEEN_HD void operator()(u32 i, Team team) const {
    const Unit& unit = units[listed[i]];
    const Details details = ListTaggedPackets::details_of(*unit.step->packet);
    const u32 at = details.append_to(bytes, team);
    if (!team.leads()) return;
    events[i] = Event::at(*unit.step, units.ends(unit), unit.to_server);
    events[i].rule = rule_of_tagged_packet;
    events[i].details_at = at;
  }
};

}  // namespace baleen
