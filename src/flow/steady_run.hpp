#pragma once

#include "decode/icmp_quote.hpp"
#include "flow/flow_settings.hpp"
#include "flow/flow_table.hpp"
#include "flow/tcp_session.hpp"
#include "flow/time_stamp.hpp"

// One thread walks a flow, so a flow that fills a batch would set its time. Most of such a flow is steady: data in
// order and its acknowledgements, or datagrams with no long silence. The packets of a batch are cut into runs, and each
// is summed up in parallel. The flow's thread then leaps over a steady run by its summary, and leaves its state there
// for another thread to walk the run.
namespace baleen {

// What one end sent in a run.
struct RunSide {
  static constexpr u32 window_scales = 15;

  u64 frame_bytes = 0;
  u32 packets = 0;
  u32 first_sequence = 0;
  u32 payload = 0;
  u32 first_ack = 0;
  u32 early_ack = 0;  // the last before the peer's first packet, if `leads`
  u32 last_ack = 0;
  u32 answered_ack = 0;   // the last before the peer's last packet, if `answered`
  TimeStamp first_stamp;  // of the segments without data, if TCP is audited
  TimeStamp last_stamp;
  bool leads = false;
  bool answered = false;
  u32 window_ends[window_scales] = {};  // the farthest offered, from first_ack, under each scale
};

struct RunSummary {
  // Within it, sequence numbers compare as plain ones do.
  static constexpr u32 widest_span = 1 << 29;

  RunSide sides[2];  // by whether it is the lower end
  u64 latest_us = 0;
  u32 first_clock = 0;
  u32 last_clock = 0;
  Layer layer = Layer::tcp;
  bool steady = false;
  BALEEN_FILL_TO(u64);

  // False if the run is not steady with this packet.
  BALEEN_HD bool add(const Packet& packet, const FlowSettings& settings) {
    if (sides[0].packets + sides[1].packets == 0) {
      first_clock = last_clock = packet.own_clock();
      layer = packet.layer;
    }
    const bool from_lower = is_from_lower(packet.ends);
    RunSide& own = sides[from_lower ? 1 : 0];
    const bool is_tcp = layer == Layer::tcp;
    const Timeouts& timeouts = settings.timeouts_without_session(layer);
    const u32 timeout = is_tcp ? settings.tcp.established : lesser(timeouts.fresh, timeouts.established);
    if (packet.layer != layer || packet.own_clock() > last_clock + lesser(timeout, longest_timeout)) return false;
    if (is_tcp ? !add_segment(packet, own, sides[from_lower ? 0 : 1]) : !is_plain_datagram(packet)) return false;
    if (is_tcp && settings.audits_tcp && packet.payload_size == 0 && !add_stamp(TimeStamp::of(packet), own))
      return false;
    last_clock = packet.own_clock();
    latest_us = greater(latest_us, packet.time_us);
    own.frame_bytes += packet.frame_size;
    ++own.packets;
    return true;
  }

 private:
  // And not an ICMP error about the flow.
  BALEEN_HD static bool is_plain_datagram(const Packet& packet) {
    return packet.ends.protocol != ip_protocol::tcp && flow_ends(packet).protocol == packet.ends.protocol;
  }

  BALEEN_HD static bool add_stamp(TimeStamp stamp, RunSide& own) {
    if (!own.last_stamp.leads_to(stamp)) return false;
    if (!own.first_stamp.is_known()) own.first_stamp = stamp;
    own.last_stamp.follow(stamp);
    return true;
  }

  // False if the packet is anything but the next of its side, or acknowledges what has not been seen.
  BALEEN_HD static bool add_segment(const Packet& packet, RunSide& own, RunSide& peer) {
    if (packet.bad_checksum || packet.snapped != 0 || !is_plain_ack(packet.tcp)) return false;
    const u32 ack = packet.tcp.acknowledgement;
    if (own.packets == 0) {
      own.first_sequence = packet.tcp.sequence;
      own.first_ack = own.last_ack = ack;
    }
    const u32 acked = ack - own.first_ack;
    if (packet.tcp.sequence != own.first_sequence + own.payload || acked < own.last_ack - own.first_ack ||
        acked > widest_span || packet.payload_size > widest_span - own.payload ||
        (peer.packets > 0 && sequence_before(peer.first_sequence + peer.payload, ack))) {
      return false;
    }
    own.payload += packet.payload_size;
    own.last_ack = ack;
    own.leads = own.leads || peer.packets == 0;
    if (peer.packets == 0) own.early_ack = ack;
    peer.answered = peer.packets > 0;
    peer.answered_ack = peer.last_ack;
    for (u32 scale = 0; scale < RunSide::window_scales; ++scale)
      own.window_ends[scale] = greater(own.window_ends[scale], acked + (u32{packet.tcp.window} << scale));
    return true;
  }
};

// Whether the session would take every packet that `side` sent in the run.
BALEEN_HD inline bool takes_run(const TcpSession& session, u8 side, const RunSide& own, const RunSide& other) {
  const TcpSender& peer = session.senders[1 - side];
  if (session.state != TcpState::established) return false;
  if (own.packets == 0) return true;
  const auto unacknowledged = [&](u32 sequence) { return sequence - peer.acknowledged; };
  return own.first_sequence == session.senders[side].highest &&
         unacknowledged(peer.highest) <= RunSummary::widest_span &&
         unacknowledged(own.first_ack) <= unacknowledged(own.last_ack) &&
         unacknowledged(own.last_ack) <= unacknowledged(peer.highest) + other.payload &&
         (!own.leads || unacknowledged(own.early_ack) <= unacknowledged(peer.highest));
}

// Leaves the session as observing each of those packets would.
BALEEN_HD inline void observe_run(TcpSession& session, u8 side, const RunSide& own) {
  if (own.packets == 0) return;
  TcpSender& peer = session.senders[1 - side];
  session.senders[side].highest += own.payload;
  peer.acknowledged = own.last_ack;
  peer.window_end = later(peer.window_end, own.first_ack + own.window_ends[session.window_scale(side)]);
}

}  // namespace baleen
