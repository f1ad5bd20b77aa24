#pragma once

#include "flow/flow_batch.hpp"
#include "flow/flow_settings.hpp"
#include "flow/steady_run.hpp"
#include "flow/tcp_audit.hpp"

namespace baleen {

struct TcpRecord {
  TcpSession session;
  u64 released[2] = {};
  TcpHistory history;
  BALEEN_FILL_TO(u64);
};

// Puts the segments of one key's connections in order, and decides how far each step releases them.
class TcpStreams {
 public:
  // The most unacknowledged bytes that are kept to compare with: over twice Linux's largest default window.
  static constexpr u32 most_guarded = 16 * mib;

  // What is needed to walk a steady run.
  struct Part {
    TcpRecord record;
    Assembler assemblers[2];
    u64 depth;
  };

  BALEEN_HD TcpStreams(const FlowSettings& settings, Tally tally, u64 depth)
      : settings_{settings}, tally_{tally}, depth_{depth} {}
  BALEEN_HD TcpStreams(const FlowSettings& settings, Tally tally, const Part& part)
      : settings_{settings},
        tally_{tally},
        depth_{part.depth},
        record_{part.record},
        assemblers_{part.assemblers[0], part.assemblers[1]} {}

  // Gives the two streams, or null if there is no room.
  BALEEN_HD Stream* open(const Assembly& assembly, FlowId flow, const TcpRecord& record, u32 packets) {
    record_ = record;
    heap_ = assembly.heap;
    Stream* streams = assembly.streams.reserve(2);
    for (u32 side = 0; side < 2; ++side) {
      if (streams == nullptr || !assemblers_[side].open(assembly, streams + side, 2 * flow + side, packets))
        return nullptr;
    }
    gaps_ =
        assembly.heap.allocate<Gap>(packets + assemblers_[client].held().size() + assemblers_[server].held().size());
    return gaps_ == nullptr ? nullptr : streams;
  }

  BALEEN_HD const TcpRecord& close(const Heap& heap, bool lives_on) {
    for (u32 side = 0; side < 2; ++side) {
      const u32 guarded = lesser(unacknowledged(record_.session.senders[side]), most_guarded);
      assemblers_[side].close(heap, record_.released[side] - (settings_.guards_streams ? guarded : 0), lives_on);
    }
    return record_;
  }

  BALEEN_HD const TcpSession& session() const { return record_.session; }
  BALEEN_HD void forget_session() {
    record_.session = {};
    record_.history = {};
  }

  BALEEN_HD void add_packet(const Packet& packet, Step& step) {
    TcpSession& tcp = record_.session;
    step.established = tcp.state >= TcpState::established;
    if (!packet.bad_checksum) {
      if (tcp.state == TcpState::none && settings_.release == Release::passive) {
        tcp.senders[step.side].overlap = settings_.hosts.of(packet.ends.destination, packet.ends.ip_version);
        tcp.senders[1 - step.side].overlap = settings_.hosts.of(packet.ends.source, packet.ends.ip_version);
      }
      const u32 size = packet.payload_size + packet.snapped;
      if (settings_.audits_tcp) audit(packet, step);
      if (tcp.observe(packet.tcp, size, step.side, settings_)) {
        const bool was_within_depth = !tcp.senders[step.side].depth_reached;
        step.in_stream = add_payload(packet, step);
        step.findings.reaches_depth = was_within_depth && tcp.senders[step.side].depth_reached;
      } else {
        tally_.add(tcp.state == TcpState::none ? Counter::tcp_no_session : Counter::tcp_unacceptable);
        // With a bare SYN or a reset, ends that disagree about their connection clear it up, and the streams stay as
        // they are.
        const bool is_bare_syn = (packet.tcp.flags & (tcp_flag::syn | tcp_flag::ack)) == tcp_flag::syn;
        const bool is_harmless = size == 0 && (is_bare_syn || (packet.tcp.flags & tcp_flag::rst) != 0);
        if (tcp.state == TcpState::none) {
          step.check.objection = Objection::no_session;
        } else if (!is_harmless) {
          step.check.objection = Objection::unacceptable;
        }
      }
    }
    // The last packet of a handshake counts only if it has data.
    step.established =
        step.established || ((tcp.midstream || packet.payload_size != 0) && tcp.state >= TcpState::established);
    release(step, false);
  }

  BALEEN_HD void end_side(Step& step) {
    step.established = record_.session.state >= TcpState::established;
    release(step, true);
  }

  // Moves past a steady run, and leaves `part` for walking it. False, with nothing done, if the streams are not steady.
  BALEEN_HD bool leap(const RunSide& by_client, const RunSide& by_server, Part& part) {
    if (!can_leap(client, by_client, by_server) || !can_leap(server, by_server, by_client)) return false;
    part.record = record_;
    part.depth = depth_;
    const u32 packets = by_client.packets + by_server.packets;
    part.assemblers[client] = leap_stream(client, by_client, by_server, packets);
    part.assemblers[server] = leap_stream(server, by_server, by_client, packets);
    observe_run(record_.session, client, by_client);
    observe_run(record_.session, server, by_server);
    record_.history.stamps[client].follow(by_client.last_stamp);
    record_.history.stamps[server].follow(by_server.last_stamp);
    return true;
  }

  BALEEN_HD void close_part() {
    for (Assembler& assembler : assemblers_) assembler.void_unused_orders();
  }

 private:
  BALEEN_HD void audit(const Packet& packet, Step& step) {
    const TcpAudit::Outcome outcome = TcpAudit::of(packet, step.side, record_.session, record_.history, settings_);
    record_.history = outcome.history;
    step.findings = outcome.findings;
  }

  // Under the other policies a later segment can replace bytes that came in order, so all are held until they are
  // acknowledged. Under BSD's it could do so only after a hole, or against what every receiver has already taken.
  BALEEN_HD static bool waits_for_acknowledgement(const TcpSender& sender) {
    return sender.overlap != OverlapPolicy::bsd;
  }

  // Whether more bytes in order would all join the stream.
  BALEEN_HD bool grows_by(const TcpSender& sender, u32 size) const {
    return sender.next == sender.highest && !sender.depth_reached && (depth_ == 0 || sender.length + size <= depth_);
  }

  // A stream either takes all of the run's bytes, or is at rest and takes none.
  BALEEN_HD bool can_leap(u8 side, const RunSide& own, const RunSide& other) const {
    const TcpSender& sender = record_.session.senders[side];
    if (waits_for_acknowledgement(sender) || (settings_.one_sided && !record_.session.heard[side])) return false;
    if (!takes_run(record_.session, side, own, other) || !assemblers_[side].held().empty()) return false;
    if (!record_.history.stamps[side].leads_to(own.first_stamp)) return false;
    if (grows_by(sender, own.payload)) return true;
    const bool past_depth = sender.depth_reached && sender.length >= depth_;
    return record_.released[side] == assemblers_[side].end() && (own.payload == 0 || past_depth);
  }

  BALEEN_HD Assembler leap_stream(u8 side, const RunSide& own, const RunSide& other, u32 packets) {
    TcpSender& sender = record_.session.senders[side];
    const u32 size = grows_by(sender, own.payload) ? own.payload : 0;
    const Assembler part = assemblers_[side].split_off(packets, size);
    move_next(sender, sender.next + size);
    if (own.packets == 0) return part;
    record_.released[side] = settings_.release == Release::immediate
                                 ? assemblers_[side].end()
                                 : position_of(side, other.answered ? other.answered_ack : sender.acknowledged);
    return part;
  }

  BALEEN_HD static u32 unacknowledged(const TcpSender& sender) {
    return sequence_before(sender.acknowledged, sender.next) ? sender.next - sender.acknowledged : 0;
  }

  // Whether the stream has the unacknowledged bytes for good, whichever batch this is, and reaches a segment's end.
  BALEEN_HD bool can_compare(u8 side, i64 end) const {
    const TcpSender& sender = record_.session.senders[side];
    return !waits_for_acknowledgement(sender) &&
           (depth_ == 0 || (!sender.depth_reached && end <= static_cast<i64>(depth_))) &&
           unacknowledged(sender) <= assemblers_[side].end() - record_.released[side];
  }

  // The stream's bytes are not in place until they are gathered, so this only says which to compare.
  BALEEN_HD SegmentCheck check_repeats(u8 side, u32 sequence, u32 size) const {
    const TcpSender& sender = record_.session.senders[side];
    const u32 from = later(sequence, sender.acknowledged);
    if (!sequence_before(from, sender.next) || from - sequence >= size) return {};
    if (sender.next - from > most_guarded || from - sequence > 0xffff) return {0, 0, Objection::replaces_bytes};
    return {static_cast<u32>(assemblers_[side].end()) - (sender.next - from), static_cast<u16>(from - sequence),
            Objection::repeats_bytes};
  }

  BALEEN_HD bool add_payload(const Packet& packet, Step& step) {
    const u8 side = step.side;
    SegmentCheck& check = step.check;
    TcpSender& sender = record_.session.senders[side];
    Bytes payload = packet.payload();
    if (payload.empty() || (packet.tcp.flags & tcp_flag::rst) != 0) return false;
    const u32 sequence = packet.tcp.sequence + ((packet.tcp.flags & tcp_flag::syn) != 0 ? 1 : 0);
    const i64 offset = static_cast<i64>(sender.length) + static_cast<i32>(sequence - sender.next);
    if (settings_.guards_streams || (settings_.audits_tcp && can_compare(side, offset + payload.size())))
      check = check_repeats(side, sequence, payload.size());
    payload = within_depth(sender, offset, payload);
    if (payload.empty()) return false;

    Assembler& assembler = assemblers_[side];
    const bool compares = settings_.guards_streams || settings_.audits_tcp;
    const Agreement agreement = compares ? compare_with(assembler.held(), sequence, payload) : Agreement::full;
    step.findings.contradicts_held = agreement == Agreement::none;
    // The receiver has the held bytes already, so these must not take their place in the stream.
    if (settings_.guards_streams && agreement != Agreement::full) {
      check.objection = Objection::replaces_bytes;
      return false;
    }
    if (waits_for_acknowledgement(sender)) {
      if (assembler.held().size() == Assembler::most_held) move_next(sender, assembler.drain(sender.next));
      payload = assembler.reconcile(sender.overlap, sequence, payload, heap_);
      if (payload.empty()) tally_.add(Counter::tcp_held_limit);
      if (payload.empty()) return false;
    }
    if (sequence_before(sender.next, waits_for_acknowledgement(sender) ? sequence + payload.size() : sequence)) {
      const bool held = assembler.hold(sequence, payload);
      if (!held) tally_.add(Counter::tcp_held_limit);
      if (!held) check.objection = Objection::unacceptable;
      // An inline sensor must judge a packet now, so one that has to wait is also inspected by itself.
      return held && offset >= 0 && settings_.release == Release::passive;
    }
    if (waits_for_acknowledgement(sender)) return offset >= 0;
    const Bytes fresh = payload.from(sender.next - sequence);
    assembler.append(fresh);
    move_next(sender, assembler.drain(sender.next + fresh.size()));
    // Bytes from before the point where a stream was picked up never become part of it.
    const bool is_cut_now = !fresh.empty() && (packet.tcp.flags & tcp_flag::syn) == 0;
    return offset >= 0 && (is_cut_now || settings_.release == Release::passive);
  }

  enum class Agreement : u8 { full, none, unknown };  // one that overlaps too many is not compared

  BALEEN_HD static Agreement compare_with(Span<const HeldSegment> held, u32 sequence, Bytes payload) {
    for (u32 overlaps = 0; const HeldSegment& older : held) {
      const u32 start = later(sequence, older.sequence);
      const Bytes there = Bytes{older.data, older.size}.from(start - older.sequence);
      const Bytes here = payload.slice(start - sequence, there.size());
      if (!here.empty() && ++overlaps > Assembler::most_overlaps) return Agreement::unknown;
      if (!starts_with(there, here)) return Agreement::none;
    }
    return Agreement::full;
  }

  BALEEN_HD Bytes within_depth(TcpSender& sender, i64 offset, Bytes payload) const {
    const auto depth = static_cast<i64>(depth_);
    if (depth == 0 || (!sender.depth_reached && offset + payload.size() <= depth)) return payload;
    // Once the stream is complete up to the depth, offsets would wrap as the connection goes on.
    const bool complete = sender.length >= depth_;
    const Bytes kept =
        payload.first(complete || offset >= depth ? 0 : static_cast<u32>(lesser<i64>(depth - offset, max_u32)));
    sender.depth_reached = true;
    tally_.add(Counter::stream_depth, payload.size() - kept.size());
    return kept;
  }

  BALEEN_HD static void move_next(TcpSender& sender, u32 next) {
    sender.length += next - sender.next;
    sender.next = next;
  }

  // A hole is given up once the receiver has acknowledged data beyond it.
  BALEEN_HD void cross_gaps(Step& step, bool all) {
    TcpSender& sender = record_.session.senders[step.side];
    Assembler& assembler = assemblers_[step.side];
    step.gap_list = gaps_;
    for (drain(step.side, all); !assembler.held().empty(); drain(step.side, all)) {
      const u32 resume = assembler.held()[0].sequence;
      if (assembler.can_drain(sender.next) || (!all && sequence_before(sender.acknowledged, resume))) break;
      *gaps_++ = {assembler.end(), resume - sender.next};
      ++step.gap_count;
      tally_.add(Counter::stream_gap, resume - sender.next);
      move_next(sender, resume);
    }
  }

  BALEEN_HD void drain(u8 side, bool all) {
    TcpSender& sender = record_.session.senders[side];
    all = all || !waits_for_acknowledgement(sender) || record_.session.state == TcpState::closed ||
          (settings_.one_sided && !record_.session.heard[1 - side]);
    while (assemblers_[side].can_drain(sender.next) && (all || sequence_before(sender.next, sender.acknowledged)))
      move_next(sender, assemblers_[side].drain_one(sender.next));
  }

  BALEEN_HD u64 acknowledged_position(u8 side) const {
    return position_of(side, record_.session.senders[side].acknowledged);
  }

  // Among the bytes that are not yet released.
  BALEEN_HD u64 position_of(u8 side, u32 sequence) const {
    const TcpSender& sender = record_.session.senders[side];
    const u64 unreleased = assemblers_[side].end() - record_.released[side];
    const u32 pending = sequence_before(sequence, sender.next) ? sender.next - sequence : 0;
    return assemblers_[side].end() - lesser<u64>(pending, unreleased);
  }

  BALEEN_HD void release(Step& step, bool flow_ends) {
    const TcpSession& tcp = record_.session;
    const u8 side = step.side;
    const u8 peer = 1 - side;
    cross_gaps(step, flow_ends);
    if (waits_for_acknowledgement(tcp.senders[peer])) drain(peer, flow_ends);
    const bool everything = flow_ends || tcp.state == TcpState::closed || settings_.release == Release::immediate;
    record_.released[side] = everything ? assemblers_[side].end() : acknowledged_position(side);
    step.released = record_.released[side];
    step.peer_acknowledged = everything ? assemblers_[peer].end() : acknowledged_position(peer);
    step.has_session = tcp.state != TcpState::none;
    step.is_at_depth = tcp.senders[side].depth_reached;
    step.closing = tcp.state >= TcpState::closing || tcp.senders[side].depth_reached;

    const TcpSender& sender = tcp.senders[side];
    const bool all_came =
        (sender.finished && sender.next + 1 == sender.highest) || (depth_ != 0 && sender.length >= depth_);
    step.stream_ends = flow_ends || (all_came && step.released == assemblers_[side].end());
    for (u32 i = 0; i < 2; ++i) step.stream_sizes[i] = tcp.senders[i].highest - tcp.senders[i].initial;
  }

  const FlowSettings& settings_;
  Tally tally_;
  u64 depth_;
  Heap heap_;
  TcpRecord record_;
  Assembler assemblers_[2];
  Gap* gaps_ = nullptr;
};

}  // namespace baleen
