#pragma once

#include "modules/detect/record/record_writer.hpp"
#include "modules/detect/unit.hpp"

namespace baleen {

// Pairs the requests and responses of one flow, and records the transactions and their files.
struct HttpRecording {
  static constexpr u32 longest_peek = 4 * kib;

  const HttpSettings& limits;
  const RecordWriter& out;
  RecordedFlow& state;
  Tally tally;

  // Gives both sides of the message's transaction, as far as they are known.
  BALEEN_HD Details add(const Unit& unit) const {
    const Message& message = unit.message;
    const Step& step = *unit.step;
    state.transactions = greater(state.transactions, message.transaction + 1);
    // What follows a gap, or the end of a message, continues one that has been logged.
    const bool is_new = message.head_size > 0 || (!unit.to_server && message.transaction >= state.responses_begun);
    Details details = unit.to_server ? add_request(unit) : add_response(unit);
    Facts& facts = details.facts;
    facts.body_size = unit.body.size();
    facts.body_is_open = !is_new || (message.milestones & milestone::complete) == 0;
    if (facts.body_is_open) return details;

    const u64 end = position_in(out.flow.streams[step.side], message.wire.end());
    for (const Gap& gap : step.gaps()) facts.body_has_gap = facts.body_has_gap || gap.position == end;
    const u32 limit = unit.to_server ? limits.request.limit : limits.response.limit;
    const bool is_cut = facts.body_has_gap || message.body.size >= limit;
    facts.body_cut = is_cut || unit.body.size() >= limit;
    facts.response_cut = is_cut && !unit.to_server;
    if (out.settings.files && (message.body.size > 0 || facts.body_has_gap)) add_file(unit, details);
    if (unit.to_server) return details;
    state.responses_begun = message.transaction + 1;
    log(step, state.positions.stamp_for(step, end), message.transaction, details);
    if (awaits(message.transaction)) state.requests.drop_oldest(details[Part::request].size());
    return details;
  }

  BALEEN_HD void log_unanswered(const Step& step) const {
    while (!state.requests.empty()) log_oldest_alone(step);
  }

 private:
  BALEEN_HD bool awaits(u32 transaction) const {
    return !state.requests.empty() && state.requests.oldest_transaction() == transaction;
  }

  BALEEN_HD Bytes oldest_request(const Step& step) const {
    const u32 side = state.client_side;
    return state.requests.oldest(out.flow.streams[side],
                                 step.side == side ? step.released : state.positions.released[side]);
  }

  BALEEN_HD Details add_request(const Unit& unit) const {
    const Message& message = unit.message;
    const Step& step = *unit.step;
    const u64 position = position_in(out.flow.streams[step.side], message.wire.data());
    if ((message.milestones & milestone::opening) != 0) {
      while (state.requests.is_crowded(position, message.transaction)) log_oldest_alone(step);
      state.requests.add(position, message.head_size, message.transaction);
    } else {
      state.requests.grow(position, message.head_size, message.transaction);
    }
    Details details;
    details[Part::request] = message.wire.first(message.head_size);
    // The packet that releases a request often acknowledges the response.
    const u64 unreleased_from = state.positions.released[1 - step.side];
    if (state.requests.holds_only(message.transaction) && step.peer_acknowledged > unreleased_from) {
      const Bytes ahead = out.flow.streams[1 - step.side].between(unreleased_from, step.peer_acknowledged);
      if (http::probe_response(ahead) == Probe::yes) {
        details[Part::response] = ahead.first(longest_peek);
        details.facts.response_size = ahead.size();
      }
    }
    return details;
  }

  BALEEN_HD Details add_response(const Unit& unit) const {
    const Message& message = unit.message;
    while (!state.requests.empty() && state.requests.oldest_transaction() < message.transaction)
      log_oldest_alone(*unit.step);
    Details details;
    if (awaits(message.transaction)) details[Part::request] = oldest_request(*unit.step);
    details[Part::response] = message.wire.first(message.head_size);
    // Suricata does not count the empty line after the last chunk.
    const bool ends_chunks =
        message.body.chunked && equal(message.wire.from(message.wire.size() - 5), literal<"0\r\n\r\n">());
    details.facts.response_size = message.wire.size() - (ends_chunks ? 2 : 0);
    return details;
  }

  BALEEN_HD void add_file(const Unit& unit, Details details) const {
    if (out.settings.file_contents || unit.to_server) details[Part::body] = unit.body;  // a form holds several files
    out.add(Event::Kind::file, *unit.step, Stamp::of(*unit.step), unit.to_server, unit.message.transaction, details);
  }

  BALEEN_HD void log_oldest_alone(const Step& step) const {
    Details details;
    details[Part::request] = oldest_request(step);
    log(step, Stamp::of(step), state.requests.oldest_transaction(), details);
    state.requests.drop_oldest(details[Part::request].size());
  }

  BALEEN_HD void log(const Step& step, const Stamp& stamp, u32 transaction, const Details& details) const {
    if (!out.settings.http) return;
    if (awaits(transaction) && details[Part::request].empty()) tally.add(Counter::request_forgotten);
    out.add(Event::Kind::http, step, stamp, true, transaction, details);
  }
};

}  // namespace baleen
