#pragma once

#include "base/anomaly.hpp"
#include "base/ascii.hpp"
#include "flow/flow_table.hpp"
#include "flow/stream.hpp"

// What the framework hands to a module: for each flow that a batch touches, what happened to it, in order.
namespace baleen {

// Arrays of two are indexed by side: the client, who sent the first packet, and then the server.
struct FlowTotals {
  u64 first_packet = 0;  // its number, below its depth in tunnels; so no two flows have the same
  u64 start_us = 0;
  u64 latest_us = 0;
  u64 bytes[2] = {};
  u32 packets[2] = {};

  u64 first_number() const { return first_packet << 8 >> 8; }
};

// Bytes that never came, at a position of the stream.
struct Gap {
  u64 position;
  u32 missing;
};

// Why an inline sensor should not let a TCP packet through, whatever the rules say.
enum class Objection : u8 {
  none,
  no_session,
  unacceptable,    // out of window or state, or one too many out of order
  repeats_bytes,   // it stands only if they differ from the stream's
  replaces_bytes,  // that were judged, and are not yet acknowledged
};

struct SegmentCheck {
  u32 position;  // the low bits of where the first repeated byte lies in the stream
  u16 offset;    // and where in the payload
  Objection objection;
};

// What is odd about a segment in the course of its connection. All but the depth need an audit (tcp_audit.hpp).
struct SegmentFindings {
  u8 fault = 0;  // an Anomaly's code
  bool has_broken_ack : 1 = false;
  bool has_invalid_ack : 1 = false;
  bool is_spurious : 1 = false;
  bool is_retransmission : 1 = false;
  bool resets_with_data : 1 = false;
  bool follows_own_reset : 1 = false;
  bool contradicts_held : 1 = false;
  bool reaches_depth : 1 = false;

  BALEEN_HD void list_in(Anomalies& found) const {
    using enum Anomaly;
    found.note(static_cast<Anomaly>(fault));
    found.note(pkt_broken_ack, has_broken_ack);
    found.note(pkt_invalid_ack, has_invalid_ack);
    found.note(pkt_spurious_retransmission, is_spurious);
    found.note(pkt_retransmission, is_retransmission);
    found.note(rst_with_data, resets_with_data);
    found.note(suspected_rst_inject, follows_own_reset);
    found.note(reassembly_overlap_different_data, contradicts_held);
    found.note(reassembly_depth_reached, reaches_depth);
  }
};

// A packet, or the end of one side of a TCP flow. Its values are those just after it happened.
struct alignas(16) Step {
  const Packet* packet = nullptr;  // null at a flow's end
  FlowTotals totals;
  u64 released = 0;           // this side's stream may be read up to here
  u64 peer_acknowledged = 0;  // and the other side's may be peeked at up to here
  union {
    SegmentCheck check{};       // of a packet, if streams are guarded or audited
    const Packet* replaced_by;  // at a flow's end: the packet that caused it, or null if the clock did
  };
  const Gap* gap_list = nullptr;
  u32 clock = 0;
  u32 stream_sizes[2] = {};  // sequence numbers used
  u16 gap_count = 0;         // gaps among the newly released bytes
  SegmentFindings findings;
  u8 side = 0;
  bool from_lower = false;
  bool starts_flow = false;  // a flow may end, and another with the same key start, within one batch
  bool established = false;
  bool has_session = false;
  bool in_stream : 1 = false;  // the packet's payload is, or will be, part of the stream
  bool closing : 1 = false;
  bool is_at_depth : 1 = false;
  bool stream_ends = false;  // no more is expected on this side
  bool is_withheld = false;  // from detection, by an earlier module of a chain

  // An ICMP error is among the steps of the key that it quotes even when that has no flow. It never touches a stream.
  BALEEN_HD bool has_flow() const { return totals.first_packet != 0; }
  // The first test spares most steps a look at their packet.
  BALEEN_HD bool is_tcp() const {
    return has_session || packet == nullptr || packet->ends.protocol == ip_protocol::tcp;
  }
  BALEEN_HD Span<const Gap> gaps() const { return {gap_list, gap_count}; }
};

// How far a flow got. One that is not TCP is established once it is answered.
enum class FlowPhase : u8 { unanswered, syn_sent, syn_received, established, closing, closed };

enum class EndReason : u8 { timeout, reuse, eviction, shutdown };

// The end of a flow of any protocol. These are made only if a module asks for them.
struct FlowEnd {
  FlowTotals totals;
  const Packet* replaced_by = nullptr;  // as in a Step
  const FlowEnd* next = nullptr;        // of the same key
  u32 steps_before = 0;
  u32 clock = 0;
  bool client_is_lower = false;
  FlowPhase phase = FlowPhase::unanswered;
  EndReason reason = EndReason::timeout;
};

struct RunRange {
  u32 first = 0;
  u32 end = 0;

  BALEEN_HD bool empty() const { return first == end; }
};

struct FlowWork {
  FlowId flow = no_flow;
  bool was_live = false;  // if not, state kept under this id is left over from another flow
  const FlowKey* key = nullptr;
  Span<const Step> steps;
  Stream* streams = nullptr;  // TCP only: one for each side
  RunRange runs;              // among the batch's steady runs, in order
  const FlowEnd* first_end = nullptr;

  BALEEN_HD Endpoints ends(const Step& step) const {
    return step.packet != nullptr ? step.packet->ends : key->ends(step.from_lower);
  }

  // Whether a packet's step repeats bytes that are not yet acknowledged, but differently.
  BALEEN_HD bool contradicts_stream(const Step& step) const {
    if (step.check.objection != Objection::repeats_bytes) return false;
    const Stream& stream = streams[step.side];
    // What is not yet released ends with the segment at the earliest, or it would not be checked.
    const u64 position = stream.begin + (step.check.position - static_cast<u32>(stream.begin));
    const Bytes kept = stream.between(position, position < step.released ? step.released : stream.end);
    return !starts_with(kept, step.packet->payload().slice(step.check.offset, kept.size()));
  }

  // For a packet's step. It is never `repeats_bytes`.
  BALEEN_HD Objection objection_to(const Step& step) const {
    if (step.check.objection != Objection::repeats_bytes) return step.check.objection;
    return contradicts_stream(step) ? Objection::replaces_bytes : Objection::none;
  }
};

class StreamStore;

struct FlowBatch : Span<const FlowWork> {
  // Stretches of the steps of long flows, for a module that would share one flow among threads. Some are empty. The
  // others have `run_length` packets of a flow that is under way: if that is TCP, of an established session and
  // with no gap.
  Span<const Span<const Step>> steady_runs;
  u32 run_length = 0;
  bool has_streams = false;
  u32 packet_count = 0;
  StreamStore* store = nullptr;  // for the host alone
};

}  // namespace baleen
