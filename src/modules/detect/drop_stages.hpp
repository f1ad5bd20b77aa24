#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/parse_stages.hpp"
#include "modules/detect/prevention.hpp"
#include "modules/detect/record/details.hpp"

namespace baleen {

// Lists the packets that the streams object to, and those of flows that earlier slices left suspect.
struct ListDropCandidates {
  static constexpr const char* name = "drop: list";
  static constexpr bool diverges = true;
  Prevention prevention;
  FlowBatch flows;
  Span<const FlowMarks> marks;
  List<DropCandidate> drops;

  BALEEN_HD bool deserves_team(u32 index) const { return flows[index].steps.size() >= 16; }

  BALEEN_HD void operator()(u32 index, Team team) const {
    const FlowWork& flow = flows[index];
    if (flow.flow == no_flow) return;
    const u64 suspect = flow.was_live && marks[flow.flow].suspect ? marks[flow.flow].first_packet : max_u64;
    for (u32 i = team.rank; i < flow.steps.size(); i += team.size) {
      const Step& step = flow.steps[i];
      if (step.packet == nullptr || step.is_withheld) continue;
      const Objection objection = upheld(flow, step);
      if (objection != Objection::none || step.totals.first_packet == suspect) drops.push({&step, index, objection});
    }
  }

  BALEEN_HD Objection upheld(const FlowWork& flow, const Step& step) const {
    if (flow.streams == nullptr || !step.is_tcp()) return Objection::none;
    if (!step.has_session) return prevention.drops_sessionless ? Objection::no_session : Objection::none;
    const Objection objection = flow.objection_to(step);
    return objection == Objection::unacceptable && !prevention.drops_unacceptable ? Objection::none : objection;
  }
};

// A drop's details are the start of its IP header as the frame, and that of its transport header as the payload.
struct PackDropCandidates {
  static constexpr const char* name = "drop: pack";
  static constexpr u32 header_size = 24;
  static constexpr u32 details_size = sizeof(Details::Header) + 2 * header_size;
  FlowBatch flows;
  Span<const ParsedFlow> parsed;
  Span<const DropCandidate> candidates;
  Span<Event> events;
  Span<u8> bytes;

  BALEEN_HD void operator()(u32 i) const {
    const auto& [step, flow, objection] = candidates[i];
    const Packet& packet = *step->packet;
    Event event = Event::at(*step, packet.ends, parsed[flow].identity.to_server(step->side));
    event.kind = Event::Kind::drop;
    event.rule = static_cast<u32>(objection);
    event.details_at = i * details_size;
    events[i] = event;
    Details details;
    if (packet.layer != Layer::link) details[Part::frame] = packet.ip_header().first(header_size);
    if (packet.layer > Layer::fragment) details[Part::payload] = packet.transport_header().first(header_size);
    details.pack(&bytes[event.details_at], {});
  }
};

}  // namespace baleen
