#pragma once

#include "flow/flow_batch.hpp"
#include "flow/tcp_session.hpp"
#include "flow/time_stamp.hpp"

namespace baleen {

// The names that events go by. They are RFC 9293's for the server's end, whose FIN starts `fin_wait_1`.
enum class Shutdown : u8 { none, close_wait, last_ack, fin_wait_1, fin_wait_2, time_wait, over };

// What an audit knows of a connection beyond its session. A steady run changes nothing but the stamps.
struct TcpHistory {
  TimeStamp stamps[2];  // of the last segment in order that had no data
  u8 openings = 0;      // SYNs that differed from the one before; once answered, SYN-ACKs
  Shutdown shutdown = Shutdown::none;
  u8 resetters : 2 = 0;  // a bit for each side
  bool was_reset_early : 1 = false;
};

// Says what is odd about a segment, given the session as it was before. The session takes much of what is found here,
// so that its bytes are still inspected.
class TcpAudit {
 public:
  struct Outcome {
    TcpHistory history;
    SegmentFindings findings;
  };

  // Taking copies lets the caller's stay in a GPU's registers.
  BALEEN_HD BALEEN_OUTLINE static Outcome of(const Packet& packet, u8 side, TcpSession session, TcpHistory history,
                                             const FlowSettings& settings) {
    TcpAudit audit{packet, side, session, history, settings};
    const Anomaly fault = audit.find_fault();
    audit.findings_.fault = code_of(fault);
    const bool is_next = packet.tcp.sequence == session.senders[side].highest;
    if (session.observe(packet.tcp, audit.size_, side, settings)) {
      audit.take_stamp(is_next);
      if (fault == none) audit.move_on();
    }
    return {audit.history_, audit.findings_};
  }

 private:
  using enum Anomaly;

  static constexpr u8 most_syns = 10;
  static constexpr u8 most_syn_acks = 5;

  struct ShutdownFaults {
    Anomaly of_acknowledgement;
    Anomaly of_sequence;
    Anomaly of_fin;
  };

  BALEEN_HD TcpAudit(const Packet& packet, u8 side, const TcpSession& session, TcpHistory history,
                     const FlowSettings& settings)
      : tcp_{packet.tcp},
        session_{session},
        own_{session.senders[side]},
        peer_{session.senders[1 - side]},
        settings_{settings},
        history_{history},
        stamp_{TimeStamp::of(packet)},
        size_{packet.payload_size + packet.snapped},
        next_{later(own_.highest, own_.acknowledged)},
        state_{session.state},
        side_{side} {}

  BALEEN_HD bool has(u8 flag) const { return (tcp_.flags & flag) != 0; }
  BALEEN_HD u32 end() const { return tcp_.sequence + size_; }
  BALEEN_HD bool has_reset(u32 side) const { return (history_.resetters >> side) % 2 != 0; }
  BALEEN_HD bool is_split() const {
    return state_ == TcpState::syn_sent ? session_.senders[server].opened : session_.confirmer == server;
  }
  BALEEN_HD bool is_past_window(u32 sequence) const {
    return !session_.midstream && sequence_before(own_.window_end, sequence);
  }

  BALEEN_HD bool has_invalid_ack() { return findings_.has_invalid_ack = !session_.has_plausible_ack(tcp_, side_); }

  BALEEN_HD Anomaly find_fault() {
    findings_.has_broken_ack = !has(tcp_flag::ack) && tcp_.acknowledgement != 0;
    if (state_ == TcpState::none)
      return has(tcp_flag::rst) ? rst_but_no_session : (has(tcp_flag::fin) ? fin_but_no_session : none);
    if (has(tcp_flag::syn) && has(tcp_flag::fin)) return fin_syn;
    if (has(tcp_flag::fin) && !has(tcp_flag::ack | tcp_flag::rst) && state_ != TcpState::syn_sent &&
        !is_spurious_from_start())
      return fin_invalid_ack;
    if (is_keep_alive() || is_spurious_from_start()) return none;
    if (shrinks_window()) return pkt_bad_window_update;
    if (history_.shutdown == Shutdown::over || has_reset(1 - side_)) return none;
    if (has(tcp_flag::rst)) return has_reset(side_) ? none : fault_of_reset();
    const Anomaly fault = has(tcp_flag::syn) ? fault_of_syn() : fault_of_segment();
    findings_.follows_own_reset = has_reset(side_) && !has(tcp_flag::syn) && (!has(tcp_flag::fin) || fault == none);
    return fault;
  }

  BALEEN_HD bool is_keep_alive() const {
    return size_ <= 1 && is_plain_ack(tcp_) && tcp_.sequence + 1 == next_ && tcp_.acknowledgement == peer_.acknowledged;
  }

  // Notes data that is acknowledged already. True if it even lies before the stream.
  BALEEN_HD bool is_spurious_from_start() {
    findings_.is_spurious = size_ > 0 && own_.opened && !sequence_before(own_.acknowledged, end());
    return findings_.is_spurious && own_.length < 1U << 30 && !sequence_before(own_.initial + 1, end());
  }

  // Ahead of both streams, where the receiver would ignore it, but a sensor might close the window.
  BALEEN_HD bool shrinks_window() const {
    const u32 window_end = tcp_.acknowledgement + (u32{tcp_.window} << session_.window_scale(side_));
    return size_ == 0 && is_plain_ack(tcp_) && state_ >= TcpState::established && state_ != TcpState::closed &&
           sequence_before(next_, tcp_.sequence) &&
           sequence_before(later(peer_.highest, peer_.acknowledged), tcp_.acknowledgement) &&
           sequence_before(window_end, peer_.window_end);
  }

  BALEEN_HD Anomaly fault_of_reset() {
    findings_.resets_with_data = size_ > 0;
    if (!has(tcp_flag::ack) || tcp_.acknowledgement == 0) return none;
    if (state_ != TcpState::syn_sent) return has_invalid_ack() ? rst_invalid_ack : none;
    findings_.has_invalid_ack =
        side_ == client || tcp_.acknowledgement - (peer_.initial + 1) > peer_.highest - (peer_.initial + 1);
    return findings_.has_invalid_ack ? rst_invalid_ack : none;
  }

  BALEEN_HD Anomaly fault_of_syn() {
    if (history_.shutdown != Shutdown::none) return shutdown_syn_resend;
    if (history_.was_reset_early) return none;
    if (has(tcp_flag::ack)) return state_ == TcpState::syn_sent ? fault_of_answer() : fault_of_further_answer();
    const bool repeats = tcp_.sequence == own_.initial;
    if (state_ == TcpState::syn_sent)
      return side_ == client && is_one_too_many(!repeats || stamp_.value != history_.stamps[client].value, most_syns)
                 ? handshake_syn_flood
                 : none;
    if (state_ != TcpState::syn_received)
      return side_ == server ? est_syn_toclient : (repeats ? est_syn_resend : est_syn_resend_diff_seq);
    return side_ == server ? handshake_syn_toclient_on_syn_recv
                           : (repeats ? none : handshake_syn_resend_diff_seq_on_syn_recv);
  }

  BALEEN_HD bool is_one_too_many(bool counts, u8 most) {
    if (!counts) return false;
    if (history_.openings == most) return true;
    ++history_.openings;
    return false;
  }

  BALEEN_HD Anomaly fault_of_answer() {
    if (!peer_.opened) return handshake_synack_in_wrong_direction;
    const u32 covered = tcp_.acknowledgement - (peer_.initial + 1);
    const u32 sent = peer_.highest - (peer_.initial + 1);
    if (side_ == client && covered > sent) return split_handshake_synack_with_wrong_ack;
    if (side_ == client) return tcp_.sequence == own_.initial ? none : split_handshake_synack_with_wrong_syn;
    if (covered > sent)
      return tcp_.acknowledgement == peer_.earlier_initial + 1 ? none : handshake_synack_with_wrong_ack;
    return covered < sent ? handshake_synack_tfo_data_ignored : none;
  }

  BALEEN_HD Anomaly fault_of_further_answer() {
    const bool repeats = tcp_.sequence == own_.initial;
    if (state_ == TcpState::syn_received) {
      if (side_ == client) return handshake_synack_toserver_on_syn_recv;
      if (tcp_.acknowledgement != peer_.acknowledged) return handshake_synack_resend_with_diff_ack;
      return is_one_too_many(!repeats, most_syn_acks) ? handshake_synack_flood : none;
    }
    if (side_ == client) return est_synack_toserver;
    if (tcp_.acknowledgement != peer_.acknowledged) return est_synack_resend_with_diff_ack;
    if (!repeats) return est_synack_resend_with_diff_seq;
    // A server that has not gone on may have missed the handshake's end.
    return own_.highest != own_.initial + 1 || peer_.acknowledged != peer_.initial + 1 ? est_synack_resend : none;
  }

  BALEEN_HD Anomaly fault_of_segment() {
    if (!has(tcp_flag::ack) || history_.was_reset_early) return none;
    if (state_ == TcpState::syn_sent) {
      const bool stands_alone = settings_.one_sided && side_ == client && !has(tcp_flag::fin);
      return stands_alone && tcp_.sequence != next_ ? handshake_async_wrong_seq : none;
    }
    if (history_.stamps[1 - side_].is_known() && !history_.stamps[side_].leads_to(stamp_)) return pkt_invalid_timestamp;
    if (history_.shutdown != Shutdown::none) return fault_in_shutdown();
    if (has(tcp_flag::fin)) {
      if (has_invalid_ack()) return fin_invalid_ack;
      return is_fin_misplaced() ? fin_out_of_window : none;
    }
    if (state_ == TcpState::syn_received) return fault_of_confirmation();
    if (has_invalid_ack()) return est_invalid_ack;
    if (tcp_.acknowledgement == peer_.window_end + 1 && !session_.midstream) return est_ack_zwp_data;
    const bool is_probe = size_ <= 1 && (tcp_.sequence + 1 == next_ || tcp_.sequence == own_.window_end);
    if (is_probe) return none;
    // The receiver may have acknowledged what the sensor is only about to see.
    if (sequence_before(end(), own_.acknowledged) && !sequence_before(own_.highest, end()))
      return est_pkt_before_last_ack;
    return is_past_window(end()) ? est_packet_out_of_window : none;
  }

  BALEEN_HD Anomaly fault_of_confirmation() {
    const bool has_right_ack = tcp_.acknowledgement - (peer_.initial + 1) <= peer_.highest - (peer_.initial + 1);
    const bool is_in_order = tcp_.sequence == next_ || tcp_.sequence == own_.acknowledged;
    if (side_ == server && is_split()) {
      if (!is_in_order) return split_handshake_wrong_seq;
      findings_.has_invalid_ack = sequence_before(peer_.highest, tcp_.acknowledgement);
      return findings_.has_invalid_ack ? split_handshake_invalid_ack : none;
    }
    if (side_ == server) {
      if (sequence_before(peer_.acknowledged, tcp_.acknowledgement)) return none;  // the confirmation was missed
      if (tcp_.sequence == peer_.acknowledged) return handshake_ack_in_wrong_dir;
      if (is_in_order && has_right_ack && size_ > 0 && settings_.release == Release::immediate)
        return handshake_ack_data_inject;
      return is_in_order && has_right_ack ? none : handshake_wrong_seq_wrong_ack;
    }
    if (is_in_order) return has_right_ack ? none : handshake_right_seq_wrong_ack_evasion;
    return has_right_ack && sequence_before(next_, tcp_.sequence) && !is_past_window(tcp_.sequence)
               ? none
               : handshake_wrong_seq_wrong_ack;
  }

  BALEEN_HD ShutdownFaults shutdown_faults() const {
    switch (history_.shutdown) {
      case Shutdown::close_wait:
        return {closewait_invalid_ack, closewait_ack_out_of_window, closewait_fin_out_of_window};
      case Shutdown::last_ack:
        return {lastack_invalid_ack, lastack_ack_wrong_seq, none};
      case Shutdown::fin_wait_1:
        return {fin1_invalid_ack, fin1_ack_wrong_seq, fin1_fin_wrong_seq};
      case Shutdown::fin_wait_2:
        return {fin2_invalid_ack, fin2_ack_wrong_seq, fin2_fin_wrong_seq};
      default:
        return {timewait_invalid_ack, timewait_ack_wrong_seq, none};
    }
  }

  BALEEN_HD Anomaly fault_in_shutdown() {
    const ShutdownFaults faults = shutdown_faults();
    const bool awaits_only_ack = faults.of_fin == none;
    if (awaits_only_ack && (has(tcp_flag::fin) || (history_.shutdown == Shutdown::last_ack && side_ == server)))
      return none;
    findings_.is_retransmission =
        size_ > 0 && (sequence_before(tcp_.sequence, own_.acknowledged) || !sequence_before(next_, end()));
    if (has(tcp_flag::fin) && !findings_.is_retransmission && is_fin_misplaced()) return faults.of_fin;
    if (!has(tcp_flag::fin)) {
      const bool is_close_wait = history_.shutdown == Shutdown::close_wait;
      if (is_close_wait && findings_.is_spurious) return closewait_pkt_before_last_ack;
      if (!findings_.is_retransmission && is_ack_misplaced()) return faults.of_sequence;
    }
    return has_invalid_ack() ? faults.of_acknowledgement : none;
  }

  BALEEN_HD bool is_ack_misplaced() const {
    if (history_.shutdown == Shutdown::last_ack) return sequence_before(next_ + 1, tcp_.sequence);
    return history_.shutdown == Shutdown::time_wait ? tcp_.sequence + 1 - next_ > 2 : is_past_window(end());
  }

  BALEEN_HD bool is_fin_misplaced() const {
    const u32 earliest = history_.shutdown <= Shutdown::close_wait ? own_.acknowledged : next_ - 1;
    return sequence_before(tcp_.sequence, earliest) || is_past_window(tcp_.sequence);
  }

  BALEEN_HD void take_stamp(bool is_next) {
    TimeStamp& last = history_.stamps[side_];
    const bool opens = has(tcp_flag::syn) && state_ <= TcpState::syn_received;
    if (opens || (is_next && size_ == 0 && last.leads_to(stamp_))) last.follow(stamp_);
  }

  // After a segment that has no fault, and is taken.
  BALEEN_HD void move_on() {
    if (has(tcp_flag::rst)) {
      history_.was_reset_early = history_.was_reset_early || state_ < TcpState::established;
      history_.resetters |= 1U << side_;
      return;
    }
    if (has(tcp_flag::syn) && has(tcp_flag::ack) && state_ == TcpState::syn_sent) history_.openings = 0;
    if (!has(tcp_flag::syn) && !findings_.is_retransmission) history_.shutdown = next_shutdown();
  }

  BALEEN_HD Shutdown next_shutdown() const {
    const bool fin = has(tcp_flag::fin);
    switch (history_.shutdown) {
      case Shutdown::none:
        return !fin ? Shutdown::none : (side_ == client ? Shutdown::close_wait : Shutdown::fin_wait_1);
      case Shutdown::close_wait:
        return fin && side_ == server ? Shutdown::last_ack : Shutdown::close_wait;
      case Shutdown::fin_wait_1:
        if (fin && side_ == client) return Shutdown::time_wait;
        return !fin && tcp_.sequence == next_ ? Shutdown::fin_wait_2 : Shutdown::fin_wait_1;
      case Shutdown::fin_wait_2:
        return fin && side_ == client ? Shutdown::time_wait : Shutdown::fin_wait_2;
      case Shutdown::last_ack:
        return fin || side_ == server ? Shutdown::last_ack : Shutdown::over;
      default:
        return fin ? history_.shutdown : Shutdown::over;
    }
  }

  const TcpSummary& tcp_;
  const TcpSession& session_;
  const TcpSender& own_;
  const TcpSender& peer_;
  const FlowSettings& settings_;
  TcpHistory history_;
  SegmentFindings findings_;
  TimeStamp stamp_;
  u32 size_;
  u32 next_;
  TcpState state_;
  u8 side_;
};

}  // namespace baleen
