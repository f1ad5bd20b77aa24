#pragma once

#include "flow/flow_settings.hpp"
#include "modules/detect/recognition_audit.hpp"
#include "modules/detect/run_cuts.hpp"
#include "modules/detect/unit_places.hpp"
#include "proto/protocols.hpp"

namespace baleen {

// Positions in one side's stream.
struct SideProgress {
  u64 released = 0;
  u64 parsed = 0;  // stays at the start until the protocol is known. A dialogue reads ahead of `released`
  u64 look_back_from = 0;
  u64 chunk_from = 0;
  u64 raw_end = max_u64;  // where encryption began
  u32 origin = 0;         // the low bits of where the flow would start, if its gaps took up room
  bool finished = false;
  BALEEN_FILL_TO(u64);
};

struct StreamProgress {
  SideProgress sides[2];
  StreamParser parser;
  bool encrypted = false;
  BALEEN_FILL_TO(u64);
};

struct WalkSettings {
  ProtoSettings proto;
  Release release = Release::passive;
  bool midstream = false;
  bool drops_sessionless = false;  // as an inline sensor does with a connection that it cannot follow
  bool separates_captures = false;

  // A clock that also rises from one capture to the next, where each has its own.
  BALEEN_HD u64 moment(u64 packet, u32 clock) const {
    return u64{separates_captures ? ordinal_in(packet) : 0} << 32 | clock;
  }

  BALEEN_HD u64 chunk_size(bool to_server) const {
    return to_server ? proto.chunk_size_to_server : proto.chunk_size_to_client;
  }
  // The fewest new bytes that make a chunk unless something forces one.
  BALEEN_HD u64 least_chunk(bool to_server) const {
    return release == Release::immediate ? 1 : greater<u64>(chunk_size(to_server), 1);
  }
};

// In place of a FlowDialogue, for a walk that leaves those to another.
struct NoDialogue {
  static constexpr bool are_run = false;
};

// Cuts the steps of one TCP key into units: runs its parser, and decides where raw chunks begin and end.
template <class Dialogues>
class StreamWalk {
 public:
  // A passive chunk is led by this much of what came before it, though never from an earlier message or across a gap.
  static constexpr u32 longest_look_back = 1024;
  // While a flow's protocol is unknown its bytes are kept, since the other side may yet give it away.
  static constexpr u32 longest_unrecognised = 100'000;

  BALEEN_HD StreamWalk(const WalkSettings& settings, const FlowWork& flow, u32 flow_index, AppIdentity& identity,
                       StreamProgress& progress, UnitPlaces& units, Tally tally, Dialogues& dialogues)
      : settings_{settings},
        flow_{flow},
        flow_index_{flow_index},
        identity_{identity},
        progress_{progress},
        units_{units},
        tally_{tally.once_for(units.team())},
        dialogues_{dialogues} {}

  // False if it needs a dialogue that is not there. It can then be added again.
  BALEEN_HD bool add(const Step& step) {
    if (step.starts_flow) restart();
    if (settings_.drops_sessionless && !step.has_session) return true;
    if (identity_.protocol == AppProtocol::unknown && step.has_session) recognise(step);
    if (!Dialogues::are_run && identity_.has_dialogue()) return false;
    if (progress_.encrypted && step.packet != nullptr) tally_.add(Counter::encrypted, step.packet->payload_size);
    for (const Gap& gap : step.gaps()) release(step, gap.position, gap.missing);
    release(step, step.released, 0);
    return true;
  }

  // Moves past a steady run as adding each step would, but makes no units. False, with the progress spoilt, if the
  // run might hold a message or anything else but plain chunks.
  BALEEN_HD bool leap(const RunCuts (&cuts)[2]) {
    if (identity_.has_dialogue() && !dialogue_can_be_leapt(cuts)) return false;
    return identity_.protocol != AppProtocol::unknown && leap_side(0, cuts[0]) && leap_side(1, cuts[1]);
  }

  // Adds a step of a run that was leapt over, so the parser has nothing to find.
  BALEEN_HD void add_leapt(const Step& step) {
    if (progress_.encrypted) tally_.add(Counter::encrypted, step.packet->payload_size);
    const Counter reason = progress_.parser.reason_to_skip(identity_.to_server(step.side) ? 0 : 1);
    if (reason != Counter::none) tally_.add(reason, step.released - progress_.sides[step.side].released);
    release(step, step.released, false, [] { return u64{0}; });
  }

  BALEEN_HD void keep_unfinished() const {
    for (u32 side = 0; side < 2 && flow_.streams[side].lives_on; ++side) {
      const SideProgress& own = progress_.sides[side];
      Stream& stream = flow_.streams[side];
      if (own.chunk_from < own.raw_end) stream.keep(own.look_back_from);
      if (identity_.protocol == AppProtocol::unknown || identity_.has_dialogue()) stream.keep(own.parsed);
      stream.keep(progress_.parser.keep_from(identity_.to_server(side) ? 0 : 1));
      if (settings_.proto.http.names_files && identity_.to_server(side))
        stream.keep(greater(stream.begin, progress_.parser.oldest_unanswered()));
    }
  }

 private:
  struct EmitMessage {
    const StreamWalk& walk;
    const Step& step;
    const u8* released_end;

    BALEEN_HD void operator()(const Message& message) const {
      Unit unit = walk.unit_of(step, Unit::Kind::message);
      unit.message = message;
      unit.stream = {message.wire.data(), static_cast<u32>(released_end - message.wire.data())};
      walk.units_.push(unit);
    }
  };

  BALEEN_HD Unit unit_of(const Step& step, Unit::Kind kind) const {
    Unit unit{&step, flow_index_, kind, identity_.protocol, identity_.to_server(step.side), progress_.encrypted};
    unit.first_protocol = identity_.first_protocol;
    return unit;
  }

  // A dialogue reads a side's bytes as soon as the other acknowledges them.
  BALEEN_HD bool dialogue_can_be_leapt([[maybe_unused]] const RunCuts (&cuts)[2]) {
    if constexpr (Dialogues::are_run) {
      return cuts[0].peer_acknowledged <= progress_.sides[1].parsed &&
             cuts[1].peer_acknowledged <= progress_.sides[0].parsed && dialogues_.is_at_rest(identity_, progress_);
    } else {
      return false;
    }
  }

  BALEEN_HD bool leap_side(u32 side, const RunCuts& cuts) {
    if (cuts.places.empty()) return true;
    SideProgress& own = progress_.sides[side];
    const u64 end = cuts.places.back().released;
    const bool to_server = identity_.to_server(side);
    const bool has_raw = own.chunk_from < own.raw_end;
    if (!identity_.revealed[side] && end != own.released) return false;
    if (identity_.protocol > AppProtocol::failed && identity_.course != AppIdentity::Course::over) {
      const bool needs_boundaries = has_raw || settings_.proto.tls.reports_records;
      if ((cuts.stream_ends && !own.finished) || own.parsed != own.released) return false;
      if (own.parsed != end && !progress_.parser.skip_to(to_server ? 0 : 1, end, needs_boundaries)) return false;
      own.parsed = end;
    }
    own.released = end;
    if (!has_raw || own.chunk_from == end) return true;
    if (cuts.forces_cuts || own.raw_end != max_u64 || cuts.least_chunk != settings_.least_chunk(to_server))
      return false;
    const u64 cut = cuts.last_after(own.chunk_from);
    if (cut == own.chunk_from) return true;
    const u64 look_back = settings_.release == Release::immediate ? settings_.chunk_size(to_server) : longest_look_back;
    own.look_back_from = cut - lesser(look_back, cut - own.look_back_from);
    own.chunk_from = cut;
    return true;
  }

  BALEEN_HD void restart() {
    const u64 starts[2] = {progress_.sides[0].released, progress_.sides[1].released};
    identity_ = {};
    progress_ = {};
    for (u32 side = 0; side < 2; ++side)
      progress_.sides[side] = {starts[side], starts[side], starts[side],
                               starts[side], max_u64,      static_cast<u32>(starts[side])};
  }

  BALEEN_HD void recognise(const Step& step) {
    const Endpoints ends = flow_.ends(step);
    const u64 own_end = step.gaps().empty() ? step.released : step.gaps()[0].position;
    probe(step.side, own_end, step.peer_acknowledged, ends);
    if (identity_.protocol == AppProtocol::unknown)
      probe(1 - step.side, step.peer_acknowledged, own_end, ends.reversed());
    if constexpr (Dialogues::are_run) {
      const bool has_bytes = step.released > progress_.sides[step.side].parsed ||
                             step.peer_acknowledged > progress_.sides[1 - step.side].parsed;
      if (identity_.protocol == AppProtocol::unknown && identity_.first_protocol == AppProtocol::unknown && has_bytes)
        identity_.protocol = dialogues_.expected_at(step);
    }
    const bool hopeless = (identity_.probe_failed[0] && identity_.probe_failed[1]) ||
                          step.released > progress_.sides[step.side].parsed + longest_unrecognised;
    if (identity_.protocol == AppProtocol::unknown && hopeless) identity_.protocol = AppProtocol::failed;
  }

  // What a proxy's tunnel carries begins where the parser of its CONNECT left off, or on `broken_side` after a gap.
  BALEEN_HD void recognise_anew(u32 broken_side, u64 gap_position) {
    for (u32 side = 0; side < 2; ++side) {
      progress_.sides[side].parsed =
          side == broken_side ? gap_position : progress_.parser.keep_from(identity_.to_server(side) ? 0 : 1);
    }
    forget_protocol();
  }

  BALEEN_HD void forget_protocol() {
    const bool is_first = identity_.first_protocol == AppProtocol::unknown;
    identity_ = {AppProtocol::unknown, is_first ? identity_.protocol : identity_.first_protocol};
    progress_.parser = {};
  }

  BALEEN_HD Bytes unparsed(u32 side, u64 end) const {
    const u64 start = progress_.sides[side].parsed;
    return end <= start ? Bytes{} : flow_.streams[side].between(start, end);
  }

  BALEEN_HD void probe(u32 side, u64 end, u64 peer_end, const Endpoints& ends) {
    if (identity_.probe_failed[side] || end <= progress_.sides[side].parsed) return;
    const Recognition found = recognise_stream(settings_.proto, ends, unparsed(side, end), unparsed(1 - side, peer_end),
                                               side == 0, settings_.midstream);
    identity_.probe_failed[side] = found.protocol == AppProtocol::failed;
    if (found.protocol <= AppProtocol::failed) return;
    identity_.protocol = found.protocol;
    identity_.reversed = found.reversed;
    identity_.server_was_first = side == 1 && !settings_.midstream && peer_end <= progress_.sides[0].parsed;
    const u32 requester = found.reversed ? 1 : 0;
    progress_.parser.start(found.protocol, progress_.sides[requester].parsed, progress_.sides[1 - requester].parsed);
  }

  BALEEN_HD Anomaly audit_recognition(const Step& step, u64 end) const {
    const bool are_starts_kept = identity_.protocol != AppProtocol::failed &&
                                 identity_.course != AppIdentity::Course::over &&
                                 identity_.first_protocol == AppProtocol::unknown;
    const auto start_of = [&](u32 side, u64 until) {
      if (!are_starts_kept) return Bytes{};
      const u64 start = lesser(progress_.sides[side].parsed, progress_.sides[side].released);
      return flow_.streams[side].between(lesser(start, until), until);
    };
    const Bytes peer_start =
        identity_.revealed[1 - step.side] ? Bytes{} : start_of(1 - step.side, step.peer_acknowledged);
    return misrecognition_of(settings_.proto, identity_, flow_.ends(step), step.side, start_of(step.side, end),
                             peer_start);
  }

  // Takes the side's bytes up to `end`, after which `missing` bytes never came.
  BALEEN_HD void release(const Step& step, u64 end, u32 missing) {
    release(step, end, missing != 0, [&] { return parse(step, end, missing); });
    progress_.sides[step.side].origin -= missing;
  }

  template <class FindBoundary>
  BALEEN_HD void release(const Step& step, u64 end, bool at_gap, const FindBoundary& find_boundary) {
    SideProgress& own = progress_.sides[step.side];
    const bool bypassed = progress_.encrypted && identity_.protocol == AppProtocol::tls &&
                          settings_.proto.tls.encryption == EncryptionHandling::bypass;
    // Rules on the packet and the chunk go before those on messages, but the parser decides the chunk.
    Unit* slot = bypassed ? nullptr : units_.take();
    Unit unit = unit_of(step, at_gap || step.packet == nullptr ? Unit::Kind::chunk : Unit::Kind::packet);
    unit.reveals_protocol = unit.kind == Unit::Kind::packet && end > own.released && identity_.reveal(step.side);
    if (unit.reveals_protocol && settings_.proto.events.of_recognition && step.gaps().empty())
      unit.misrecognition = audit_recognition(step, end);
    const u64 boundary = find_boundary();
    // Inline, the data on a SYN is inspected by itself, and as part of the stream only with the side's next packet.
    const bool waits = settings_.release == Release::immediate && unit.kind == Unit::Kind::packet &&
                       (step.packet->tcp.flags & tcp_flag::syn) != 0;
    if (own.chunk_from < lesser(end, own.raw_end) && !waits) {
      const bool forced = at_gap || boundary != 0 || step.closing || step.stream_ends || end >= own.raw_end;
      cut_chunk(step, lesser(end, own.raw_end), forced, unit);
    }
    if (settings_.release == Release::passive)
      own.look_back_from = greater(own.look_back_from, lesser(boundary, own.chunk_from));
    if (at_gap) own.look_back_from = own.chunk_from;
    own.released = end;
    if (slot != nullptr) store_whole(slot, unit);
  }

  // Gives the end of the last whole message among the new bytes, or 0.
  BALEEN_HD u64 parse(const Step& step, u64 end, u32 missing) {
    SideProgress& own = progress_.sides[step.side];
    if (identity_.protocol <= AppProtocol::failed) {
      if (missing != 0) identity_.probe_failed[step.side] = true;
      if (missing != 0) own.parsed = greater(own.parsed, end);
      return 0;
    }
    if (is_dialogue(identity_.protocol)) return converse(step, end, missing);
    if (end < own.parsed) return 0;  // the dialogue before had read ahead
    const bool finishes = missing == 0 && step.stream_ends && (!own.finished || step.packet == nullptr);
    if (own.parsed == end && missing == 0 && !finishes) return 0;

    const Stream& stream = flow_.streams[step.side];
    const SideProgress& peer = progress_.sides[1 - step.side];
    Parse<EmitMessage> in{settings_.proto,
                          units_.team(),
                          tally_,
                          stream,
                          end,
                          identity_.to_server(step.side),
                          {*this, step, stream.between(end, end).data()},
                          peer.parsed == peer.released,
                          step.peer_acknowledged > peer.parsed};
    progress_.parser.parse(in, [&](auto parser) {
      parser.advance();
      if (missing != 0) parser.cross_gap(missing);
      if (finishes) parser.finish();
    });
    own.parsed = end;
    own.finished = own.finished || finishes;
    if (in.starts_tunnel) recognise_anew(missing == 0 ? max_u32 : step.side, end);
    if (in.awaits_http2) identity_.awaits_http2 = true;
    if (in.encrypted && settings_.proto.tls.encryption != EncryptionHandling::full) end_raw_inspection(step, end);
    return in.boundary;
  }

  // As `parse`.
  BALEEN_HD u64 converse([[maybe_unused]] const Step& step, [[maybe_unused]] u64 end, [[maybe_unused]] u32 missing) {
    if constexpr (Dialogues::are_run) {
      if (!identity_.has_dialogue() || !step.has_session) return 0;
      const SideProgress& own = progress_.sides[step.side];
      Unit model = unit_of(step, Unit::Kind::message);
      if (own.chunk_from < own.raw_end) model.stream = flow_.streams[step.side].between(own.look_back_from, end);
      const auto outcome = dialogues_.add_segment(model, identity_, progress_, end, missing, units_);
      if (outcome.hands_on) forget_protocol();
      if (outcome.starts_encryption) end_raw_inspection(step, end);
      return outcome.boundary;
    } else {
      return 0;
    }
  }

  BALEEN_HD void end_raw_inspection(const Step& step, u64 end) {
    if (progress_.encrypted) return;
    progress_.encrypted = true;
    progress_.sides[step.side].raw_end = end;
    progress_.sides[1 - step.side].raw_end = step.peer_acknowledged;
  }

  // A passive sensor inspects each byte once, in chunks. An inline one inspects a window that ends with each packet.
  BALEEN_HD void cut_chunk(const Step& step, u64 end, bool forced, Unit& unit) {
    SideProgress& own = progress_.sides[step.side];
    const u64 chunk_size = settings_.chunk_size(unit.to_server);
    const u64 fresh = end - own.chunk_from;
    const auto back_from_end = [&](u64 size) { return end - lesser(size, end - own.look_back_from); };
    if (settings_.release == Release::immediate) {
      unit.stream = flow_.streams[step.side].between(back_from_end(greater(chunk_size, fresh + chunk_size / 3)), end);
      own.look_back_from = back_from_end(chunk_size);
    } else {
      if (!forced && fresh < chunk_size) return;
      unit.stream = flow_.streams[step.side].between(own.look_back_from, end);
      unit.look_back = static_cast<u32>(own.chunk_from - own.look_back_from);
      own.look_back_from = back_from_end(longest_look_back);
    }
    unit.message.body.base = static_cast<u32>(end) - unit.stream.size() - own.origin;
    own.chunk_from = end;
  }

  const WalkSettings& settings_;
  const FlowWork& flow_;
  u32 flow_index_;
  AppIdentity& identity_;
  StreamProgress& progress_;
  UnitPlaces& units_;
  Tally tally_;
  Dialogues& dialogues_;
};

}  // namespace baleen
