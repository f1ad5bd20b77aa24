#pragma once

#include "modules/detect/anomalies.hpp"
#include "modules/detect/record/http_recording.hpp"

namespace baleen {

// All but the body.
BALEEN_HD inline Details details_of_dialogue(const Unit& unit) {
  const Message& message = unit.message;
  Details details;
  details[Part::request] = message.wire;
  Facts& facts = details.facts;
  facts.first_protocol = unit.first_protocol;
  facts.has_file = message.body_field == Field::file_data;
  facts.body_size = unit.body.size();
  facts.body_is_open = (message.milestones & milestone::complete) == 0;
  facts.body_cut = !message.body.is_whole;
  facts.body_has_gap = (message.marks & mark::broken) != 0;
  return details;
}

// Goes through the units of one key that matter to the logs, in order, and through its steps only as far as it must.
class RecordingWalk {
 public:
  // A payload is led by at most this much of what was released before its step. Each stream has to keep that.
  static constexpr u32 longest_lead = kib;

  // The traits of the batch's steady runs come with the runs.
  struct Runs {
    Span<const Span<const Step>> steps;
    Span<const FlowTraits> traits;
  };

  // `out` reads the same state and traits.
  BALEEN_HD RecordingWalk(const HttpRecording& http, FlowTraits& traits, const Runs& runs)
      : http_{http},
        out_{http.out},
        settings_{out_.settings},
        flow_{out_.flow},
        state_{http.state},
        traits_{traits},
        runs_{runs},
        runs_ahead_{flow_.runs},
        next_end_{flow_.first_end} {}

  // Gives the details that an alert on the unit would have.
  BALEEN_HD Details add(const Unit& unit) {
    const Step& step = *unit.step;
    enter(static_cast<u32>(&step - flow_.steps.data()));
    if (step.has_flow()) identify(unit.protocol, unit.to_server == (step.side == 0));
    if (settings_.audits()) add_anomalies(unit);
    Details details;
    if (unit.kind == Unit::Kind::message && is_dialogue(unit.protocol)) {
      add_dialogue(unit);
    } else if (unit.kind == Unit::Kind::message && unit.message.milestones < milestone::oddity) {
      details = add_message(unit);
    }
    if (settings_.payload_limit != 0 && step.has_session && !unit.stream.empty()) add_payload(unit, details);
    out_.add_link_addresses(step, false, details);
    return details;
  }

  // The flow's protocol and direction are as parsing left them.
  BALEEN_HD void finish(AppProtocol protocol, bool first_sender_is_client) {
    advance_to(flow_.steps.size());
    identify(protocol, first_sender_is_client);
    if (flow_.streams == nullptr || !flow_.streams[0].lives_on) return;
    state_.requests.keep(flow_.streams[state_.client_side], state_.positions.released[state_.client_side]);
    state_.handshake.keep(flow_.streams);
    for (u32 side = 0; side < 2 && settings_.payload_limit != 0; ++side) flow_.streams[side].keep(lead_from(side));
  }

 private:
  BALEEN_HD void identify(AppProtocol protocol, bool first_sender_is_client) {
    if (protocol == AppProtocol::unknown) return;  // so a tunnel that carries nothing stays HTTP
    if (protocol != state_.protocol && state_.protocol > AppProtocol::failed &&
        state_.first_protocol == AppProtocol::unknown) {
      state_.first_protocol = state_.protocol;
    }
    state_.protocol = protocol;
    if (state_.requests.empty()) state_.client_side = first_sender_is_client ? 0 : 1;
  }

  BALEEN_HD BALEEN_OUTLINE void add_anomalies(const Unit& unit) {
    const Step& step = *unit.step;
    const Message& message = unit.message;
    const bool is_message = unit.kind == Unit::Kind::message;
    Anomalies found;
    if (unit.kind == Unit::Kind::packet && settings_.packet_anomalies) found = packet_anomalies(unit, flow_);
    if (settings_.message_anomalies) note_misrecognition(unit, found);
    if (is_message && settings_.message_anomalies && message.milestones != milestone::record)
      found = message_anomalies(unit, http_.limits, out_.heap);
    found.for_each([&](Anomaly anomaly) {
      if (is_message && (milestone_of(anomaly) & message.milestones) == 0) return;
      out_.add(Event::Kind::anomaly, step, Stamp::of(step), step.side == state_.client_side, message.transaction, {},
               anomaly);
    });
  }

  BALEEN_HD Details add_message(const Unit& unit) {
    if (unit.protocol == AppProtocol::http) return http_.add(unit);
    const Step& step = *unit.step;
    const Message& message = unit.message;
    if (unit.protocol == AppProtocol::tls) {
      OpenHandshake& handshake = state_.handshake;
      state_.transactions = 1;
      if (!handshake.has_begun()) handshake.begin(state_.positions.released);
      Details details;
      if (handshake.is_open()) {
        handshake.start_side(step.side, position_in(flow_.streams[step.side], message.wire.data()));
        handshake.read(step, state_.client_side, flow_.streams);
        details = handshake_details();
      }
      Bytes& own = details[unit.to_server ? Part::request : Part::response];
      if (own.size() < message.wire.size()) own = message.wire;
      return details;
    }
    ++state_.transactions;
    if (unit.protocol == AppProtocol::dns && settings_.dns) {
      Details details;
      details[Part::request] = message.wire.from(message.head_size);
      const Stamp stamp =
          step.has_session ? state_.positions.stamp_for(step, position_in(flow_.streams[step.side], message.wire.end()))
                           : Stamp::of(step);
      out_.add(Event::Kind::dns, step, stamp, unit.to_server, message.transaction, details);
    }
    return {};
  }

  BALEEN_HD BALEEN_OUTLINE void add_dialogue(const Unit& unit) {
    const Step& step = *unit.step;
    const Message& message = unit.message;
    Details details = details_of_dialogue(unit);
    if ((message.marks & mark::logs) != 0) {
      ++state_.transactions;
      if (settings_.transactions.has(unit.protocol))
        out_.add(Event::Kind::transaction, step, Stamp::of(step), unit.to_server, message.transaction, details);
    }
    if (!settings_.files || message.body_field != Field::file_data || details.facts.body_is_open) return;
    if (settings_.file_contents) details[Part::body] = unit.body;
    out_.add(Event::Kind::file, step, Stamp::of(step), unit.to_server, message.transaction, details);
  }

  BALEEN_HD Details handshake_details() const {
    Details details;
    details[Part::request] = state_.handshake.records(state_.client_side, flow_.streams);
    details[Part::response] = state_.handshake.records(1 - state_.client_side, flow_.streams);
    details.facts.first_protocol = state_.first_protocol;
    return details;
  }

  BALEEN_HD u64 lead_from(u32 side) const {
    const u64 released = state_.positions.released[side];
    return released - lesser<u64>(longest_lead, released - state_.unbroken_from[side]);
  }

  BALEEN_HD void add_payload(const Unit& unit, Details& details) const {
    const Step& step = *unit.step;
    const Stream& stream = flow_.streams[step.side];
    const u64 fitting_from = step.released - lesser<u64>(settings_.payload_limit, step.released);
    const u64 from = lesser(position_in(stream, unit.stream.data()), greater(lead_from(step.side), fitting_from));
    details[Part::payload] = stream.between(from, step.released).first(settings_.payload_limit);
    details.set<Gap>(Part::gaps, step.gaps());
    details.facts.payload_position = from;
  }

  BALEEN_HD void enter(u32 index) {
    if (is_in_step_ && index == passed_) return;
    advance_to(index);
    adopt(flow_.steps[index]);
    is_in_step_ = true;
  }

  BALEEN_HD BALEEN_OUTLINE void advance_to(u32 end) {
    if (is_in_step_) leave_step();
    for (; next_end_ != nullptr && next_end_->steps_before <= end; next_end_ = next_end_->next) {
      pass_to(next_end_->steps_before);
      if (settings_.flows) out_.add_flow(*next_end_);
    }
    pass_to(end);
  }

  BALEEN_HD void leave_step() {
    const Step& step = flow_.steps[passed_];
    is_in_step_ = false;
    pass_to(passed_ + 1);
    if (!step.gaps().empty()) state_.unbroken_from[step.side] = step.gaps().back().position;
    if (step.packet == nullptr && step.side == 1) http_.log_unanswered(step);
  }

  BALEEN_HD BALEEN_OUTLINE void pass_to(u32 end) {
    const Span<const Step> steps = flow_.steps.first(end).from(passed_);
    passed_ = end;
    for (u32 i = 0; i < steps.size() && state_.handshake.is_open(); ++i) follow_handshake(steps[i]);
    u32 last = steps.size();
    while (last > 0 && !steps[last - 1].has_flow()) --last;
    if (last == 0) return;
    adopt(steps[last - 1]);
    if (flow_.streams != nullptr) state_.positions.pass(steps, settings_.http || settings_.dns);
    if (settings_.needs_traits()) add_traits(steps);
  }

  // Starts afresh if the step belongs to the key's next flow.
  BALEEN_HD void adopt(const Step& step) {
    if (!step.has_flow() || step.totals.first_packet == state_.first_packet) return;
    const u64 released[2] = {state_.positions.released[0], state_.positions.released[1]};
    state_ = {step.totals.first_packet};
    for (u32 side = 0; side < 2; ++side) state_.unbroken_from[side] = state_.positions.released[side] = released[side];
    if (settings_.needs_traits()) traits_ = {};
  }

  BALEEN_HD void follow_handshake(const Step& step) {
    if (!step.has_session) return;
    state_.handshake.read(step, state_.client_side, flow_.streams);
    if (state_.handshake.leave(step) && settings_.tls)
      out_.add(Event::Kind::tls, step, Stamp::of(step), true, 0, handshake_details());
  }

  BALEEN_HD void add_traits(Span<const Step> steps) {
    for (const Step* step = steps.begin(); step < steps.end();) {
      while (!runs_ahead_.empty() && (next_run().empty() || next_run().begin() < step)) ++runs_ahead_.first;
      if (!runs_ahead_.empty() && next_run().begin() == step && next_run().end() <= steps.end()) {
        traits_.add(runs_.traits[runs_ahead_.first]);
        step = next_run().end();
      } else {
        traits_.add(*step++, settings_.ethernet);
      }
    }
  }

  BALEEN_HD Span<const Step> next_run() const { return runs_.steps[runs_ahead_.first]; }

  const HttpRecording& http_;
  const RecordWriter& out_;
  const RecordSettings& settings_;
  const FlowWork& flow_;
  RecordedFlow& state_;
  FlowTraits& traits_;
  Runs runs_;
  RunRange runs_ahead_;
  const FlowEnd* next_end_;
  u32 passed_ = 0;           // the steps before this one have been taken in
  bool is_in_step_ = false;  // and some of its units
};

}  // namespace baleen
