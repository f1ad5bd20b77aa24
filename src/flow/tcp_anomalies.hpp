#pragma once

#include "base/anomaly.hpp"
#include "flow/tcp_session.hpp"

// What is odd about a segment, given the session as it was before. None of it holds for a segment of a steady run.
namespace baleen {

BALEEN_HD inline Anomaly anomaly_of_syn(const TcpSession& session, const TcpSummary& tcp, u8 side) {
  using enum Anomaly;
  const bool repeats = tcp.sequence == session.senders[side].initial;
  if (session.state == TcpState::syn_received && side == session.confirmer)
    return repeats ? none : handshake_syn_resend_diff_seq_on_syn_recv;
  if (session.state == TcpState::syn_received) return handshake_syn_toclient_on_syn_recv;
  if (session.state != TcpState::established) return none;
  return side == server ? est_syn_toclient : (repeats ? est_syn_resend : est_syn_resend_diff_seq);
}

BALEEN_HD inline Anomaly anomaly_of_syn_ack(const TcpSession& session, const TcpSummary& tcp, u8 side) {
  using enum Anomaly;
  const TcpSender& peer = session.senders[1 - side];
  const u32 covered = tcp.acknowledgement - (peer.initial + 1);
  const u32 sent = peer.highest - (peer.initial + 1);
  if (session.state == TcpState::syn_sent) {
    if (!peer.opened) return handshake_synack_in_wrong_direction;
    if (covered > sent) return tcp.acknowledgement == peer.earlier_initial + 1 ? none : handshake_synack_with_wrong_ack;
    return covered < sent ? handshake_synack_tfo_data_ignored : none;
  }
  if (session.state == TcpState::syn_received) {
    if (side == session.confirmer) return handshake_synack_toserver_on_syn_recv;
    return tcp.acknowledgement == peer.acknowledged ? none : handshake_synack_resend_with_different_ack;
  }
  if (session.state != TcpState::established) return none;
  if (side == client) return est_synack_toserver;
  if (tcp.acknowledgement != peer.acknowledged) return est_synack_resend_with_different_ack;
  return tcp.sequence == session.senders[side].initial ? none : est_synack_resend_with_diff_seq;
}

BALEEN_HD inline Anomaly anomaly_of_flags(const TcpSession& session, const TcpSummary& tcp, u8 side) {
  using enum Anomaly;
  const auto has = [&](u8 flag) { return (tcp.flags & flag) != 0; };
  if (session.state == TcpState::none)
    return has(tcp_flag::rst) ? rst_but_no_session : (has(tcp_flag::fin) ? fin_but_no_session : none);
  if (has(tcp_flag::rst)) return none;
  if (has(tcp_flag::syn) && has(tcp_flag::fin)) return fin_syn;
  if (has(tcp_flag::syn))
    return has(tcp_flag::ack) ? anomaly_of_syn_ack(session, tcp, side) : anomaly_of_syn(session, tcp, side);
  return !has(tcp_flag::ack) && tcp.acknowledgement != 0 ? pkt_broken_ack : none;
}

// For a segment that the session did not take.
BALEEN_HD inline Anomaly anomaly_of_refusal(const TcpSession& session, const TcpSummary& tcp, u32 size, u8 side) {
  using enum Anomaly;
  if (session.state < TcpState::established || (tcp.flags & (tcp_flag::syn | tcp_flag::rst)) != 0) return none;
  if (!session.has_plausible_ack(tcp, side)) return pkt_invalid_ack;
  return session.state == TcpState::established && !session.is_in_window(tcp, size, side) ? est_packet_out_of_window
                                                                                          : none;
}

}  // namespace baleen
