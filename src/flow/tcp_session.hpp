#pragma once

#include "decode/packet.hpp"
#include "flow/assembler.hpp"
#include "flow/flow_settings.hpp"

// The state of a TCP connection as a bystander sees it (RFC 9293). It reads packet summaries only.
namespace baleen {

constexpr u8 client = 0;
constexpr u8 server = 1;

BALEEN_HD constexpr bool is_plain_ack(const TcpSummary& tcp) {
  return (tcp.flags & (tcp_flag::fin | tcp_flag::syn | tcp_flag::rst | tcp_flag::ack)) == tcp_flag::ack;
}

// Everything here is in the sequence space of one sender.
struct TcpSender {
  u32 initial = 0;
  u32 earlier_initial = 0;  // a repeated SYN may bring another number, and the peer may answer either
  u32 next = 0;             // the first byte not yet in the stream
  u32 highest = 0;          // after all that was sent, a FIN included
  u32 acknowledged = 0;
  u32 window_end = 0;
  u64 length = 0;                              // of the stream up to `next`, gaps included
  OverlapPolicy overlap = OverlapPolicy::bsd;  // the receiver's
  u8 window_scale = TcpSummary::no_scale;
  bool opened = false;
  bool finished = false;
  bool depth_reached = false;

  BALEEN_HD void start_at(u32 initial_sequence) {
    earlier_initial = opened ? initial : initial_sequence;
    initial = initial_sequence;
    next = highest = acknowledged = window_end = initial_sequence + 1;
    opened = true;
  }
};

enum class TcpState : u8 { none, syn_sent, syn_received, established, closing, closed };

struct TcpSession {
  TcpSender senders[2];
  TcpState state = TcpState::none;
  u8 confirmer = client;  // who owes the handshake's last ACK
  bool midstream = false;
  bool heard[2] = {};

  BALEEN_HD bool both_finished() const { return senders[client].finished && senders[server].finished; }

  BALEEN_HD u32 window_scale(u8 side) const {
    const u8 own = senders[side].window_scale;
    return own == TcpSummary::no_scale || senders[1 - side].window_scale == TcpSummary::no_scale ? 0 : own;
  }

  // Whether the packet opens a new connection on the ports of this one.
  BALEEN_HD bool is_reopened_by(const TcpSummary& tcp, u8 side) const {
    if ((tcp.flags & (tcp_flag::syn | tcp_flag::ack | tcp_flag::rst)) != tcp_flag::syn) return false;
    if (state == TcpState::closed && !senders[1 - side].opened)
      return true;  // a refused SYN may be sent again as it was
    return state == TcpState::none || (state >= TcpState::closing && tcp.sequence != senders[side].initial);
  }

  BALEEN_HD bool has_plausible_ack(const TcpSummary& tcp, u8 side) const {
    const TcpSender& peer = senders[1 - side];
    return !has_ack(tcp) ||
           !sequence_before(later(peer.window_end + window_slack(), peer.highest), tcp.acknowledgement) ||
           !sequence_before(peer.acknowledged, tcp.acknowledgement);
  }

  BALEEN_HD bool is_in_window(const TcpSummary& tcp, u32 size, u8 side) const {
    const TcpSender& sender = senders[side];
    return !sequence_before(sender.highest, tcp.sequence) ||
           !sequence_before(sender.window_end + window_slack(), tcp.sequence + size);
  }

  // Whether the receiver would take the segment.
  BALEEN_HD bool observe(const TcpSummary& tcp, u32 size, u8 side, const FlowSettings& settings) {
    if (state == TcpState::none) {
      heard[side] = open(tcp, size, side, settings);
      if (settings.one_sided && state == TcpState::established) stand_in_for_peer(tcp, size, side);
      return heard[side];
    }
    heard[side] = true;
    if ((tcp.flags & tcp_flag::rst) != 0) return reset(tcp, side);
    if ((tcp.flags & tcp_flag::syn) != 0) return synchronise(tcp, size, side);
    if (settings.one_sided && !heard[1 - side] && has_ack(tcp)) stand_in_for_peer(tcp, size, side);
    if (state == TcpState::syn_sent || !senders[1 - side].opened) return false;
    if (state == TcpState::syn_received && side == confirmer && !confirm(tcp, size, side)) return false;
    if (!acceptable(tcp, size, side)) return false;
    advance(tcp, size, side);
    return true;
  }

 private:
  BALEEN_HD static bool has_ack(const TcpSummary& tcp) { return (tcp.flags & tcp_flag::ack) != 0; }

  BALEEN_HD bool open(const TcpSummary& tcp, u32 size, u8 side, const FlowSettings& settings) {
    const bool syn = (tcp.flags & tcp_flag::syn) != 0;
    const bool allow_midstream = settings.picks_up(syn);
    if ((tcp.flags & tcp_flag::rst) != 0 || (syn && (tcp.flags & tcp_flag::fin) != 0)) return false;
    if (syn && has_ack(tcp) && !allow_midstream) early_answer_ = tcp;
    if (has_ack(tcp) ? !allow_midstream : !syn) return false;
    state = TcpState::syn_sent;
    midstream = has_ack(tcp);
    if (midstream) senders[1 - side].start_at(tcp.acknowledgement - 1);
    if (syn) {
      const bool taken = synchronise(tcp, size, side);
      if (has_ack(early_answer_)) synchronise(early_answer_, 0, 1 - side);
      return taken;
    }
    state = TcpState::established;
    senders[side].start_at(tcp.sequence - 1);
    advance(tcp, size, side);
    return true;
  }

  // With no word from the peer, what is sent in order counts as acknowledged at once. Its windows are
  // unknown, as they are midstream.
  BALEEN_HD void stand_in_for_peer(const TcpSummary& tcp, u32 size, u8 side) {
    TcpSender& sender = senders[side];
    if (state < TcpState::established) {
      if (tcp.sequence - (sender.initial + 1) > sender.highest - (sender.initial + 1)) return;
      if (!senders[1 - side].opened) senders[1 - side].start_at(tcp.acknowledgement - 1);
      state = TcpState::established;
      midstream = true;
    }
    if (!sequence_before(sender.next, tcp.sequence))
      sender.acknowledged = later(sender.acknowledged, tcp.sequence + size);
    sender.window_end = later(sender.window_end, sender.highest);
  }

  // Covers the ordinary handshake, its repeats, and the split one in which the server answers with a bare SYN.
  BALEEN_HD bool synchronise(const TcpSummary& tcp, u32 size, u8 side) {
    TcpSender& sender = senders[side];
    TcpSender& peer = senders[1 - side];
    if (state > TcpState::syn_received) return tcp.sequence == sender.initial;
    if (has_ack(tcp) && !answers_syn(tcp, peer)) return false;
    if (!sender.opened || tcp.sequence != sender.initial) {
      if (sender.length != 0 || (state == TcpState::syn_received && side == confirmer)) return false;
      sender.start_at(tcp.sequence);
    }
    sender.window_scale = tcp.window_scale;
    sender.highest = later(sender.highest, tcp.sequence + 1 + size);
    offered_window_[side] = tcp.window;
    if (has_ack(tcp)) {
      state = TcpState::syn_received;
      confirmer = 1 - side;
      peer.acknowledged = later(peer.acknowledged, tcp.acknowledgement);
      peer.window_end = tcp.acknowledgement + tcp.window;
      sender.window_end = sender.initial + 1 + offered_window_[1 - side];
    }
    return true;
  }

  BALEEN_HD static bool answers_syn(const TcpSummary& tcp, TcpSender& opener) {
    if (!opener.opened) return false;
    if (opener.length == 0 && tcp.acknowledgement == opener.earlier_initial + 1 &&
        opener.earlier_initial != opener.initial) {
      opener.start_at(opener.earlier_initial);
    }
    return tcp.acknowledgement - (opener.initial + 1) <= opener.highest - (opener.initial + 1);
  }

  // The ACK may also cover data that the capture missed.
  BALEEN_HD bool confirm(const TcpSummary& tcp, u32 size, u8 side) {
    TcpSender& peer = senders[1 - side];
    if (!has_ack(tcp)) return false;
    if (!answers_syn(tcp, peer) && tcp.acknowledgement - (peer.initial + 1) > offered_window_[side]) return false;
    if (!acceptable(tcp, size, side)) return false;
    state = TcpState::established;
    return true;
  }

  // Data is still taken after a reset, since the sensor cannot know that the receiver honoured it.
  BALEEN_HD bool reset(const TcpSummary& tcp, u8 side) {
    const TcpSender& sender = senders[side];
    const bool valid = sender.opened ? tcp.sequence - sender.acknowledged <= sender.highest - sender.acknowledged
                                     : has_ack(tcp) && answers_syn(tcp, senders[1 - side]);
    if (valid) state = TcpState::closed;
    return valid;
  }

  BALEEN_HD bool acceptable(const TcpSummary& tcp, u32 size, u8 side) const {
    return has_plausible_ack(tcp, side) && is_in_window(tcp, size, side);
  }

  // The window scales of a connection that was picked up midstream are unknown, so the largest is assumed.
  BALEEN_HD u32 window_slack() const { return midstream ? 1U << 30 : 0; }

  BALEEN_HD void advance(const TcpSummary& tcp, u32 size, u8 side) {
    TcpSender& sender = senders[side];
    TcpSender& peer = senders[1 - side];
    const bool fin = (tcp.flags & tcp_flag::fin) != 0;
    sender.highest = later(sender.highest, tcp.sequence + size + (fin ? 1 : 0));
    if (has_ack(tcp)) {
      peer.acknowledged = later(peer.acknowledged, tcp.acknowledgement);
      peer.window_end = later(peer.window_end, peer.acknowledged + (u32{tcp.window} << window_scale(side)));
    }
    if (fin && state < TcpState::closing) state = TcpState::closing;
    if (!fin && both_finished() && peer.acknowledged == peer.highest) state = TcpState::closed;
    sender.finished = sender.finished || fin;
  }

  u16 offered_window_[2] = {};
  TcpSummary early_answer_{};  // captures merged from two taps can have the SYN-ACK before its SYN
};

}  // namespace baleen
