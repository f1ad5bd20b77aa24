#pragma once

#include "flow/tcp_streams.hpp"

namespace baleen {

struct FlowRecord {
  FlowTotals totals;
  bool client_is_lower = false;
  BALEEN_FILL_TO(u64);
};

// A flow's state after this batch, which takes effect only on commit.
struct TrackedFlow {
  FlowRecord record;
  u32 deadline = no_deadline;
  TcpRecord* tcp = nullptr;
};

// Where a walk stood before a run that it leapt over.
struct Leap {
  TrackedFlow flow;
  TcpStreams::Part tcp;
  Step* steps;
};

// Walks the packets of one key, and splits them into successive flows at a timeout or a new handshake.
class FlowWalk {
 public:
  BALEEN_HD FlowWalk(const FlowSettings& settings, Tally tally, TcpStreams* tcp, TrackedFlow flow, Step* steps)
      : settings_{settings}, tally_{tally}, tcp_{tcp}, flow_{flow}, steps_{steps} {}

  // From now on, each flow that ends leaves a FlowEnd there.
  BALEEN_HD void list_ends(const Heap& heap) { heap_ = &heap; }

  BALEEN_HD const FlowEnd* first_end() const { return first_end_; }
  BALEEN_HD const TrackedFlow& flow() const { return flow_; }
  BALEEN_HD Span<const Step> steps() const { return {steps_, step_count_}; }

  BALEEN_HD void add(const Packet& packet) {
    const Endpoints ends = flow_ends(packet);
    const bool from_lower = is_from_lower(ends);
    if (is_live() && packet.clock >= flow_.deadline) end(flow_.deadline);
    if (ends.protocol != packet.ends.protocol) return add_error(packet, from_lower);
    if (is_live() && (packet.own_clock() >= flow_.deadline || reopens(packet, from_lower))) end(packet.clock, &packet);
    Step step{&packet};
    step.starts_flow = !is_live();
    if (step.starts_flow) start(packet, from_lower);
    step.side = side_of(from_lower);
    step.from_lower = from_lower;
    step.clock = packet.clock;
    count(packet, step);
    if (tcp_ != nullptr) tcp_->add_packet(packet, step);
    set_deadline(packet.own_clock(), timeout(packet.layer));
    store_whole(steps_ + step_count_++, step);
  }

  // Moves past a run as adding each would, but leaves their steps unwritten. False if it is not steady.
  BALEEN_HD bool leap(const RunSummary& run, Leap& from) {
    if (!run.steady || !is_live() || run.first_clock >= flow_.deadline) return false;
    const u32 client_end = flow_.record.client_is_lower ? 1 : 0;
    if ((run.layer == Layer::tcp) != (tcp_ != nullptr)) return false;
    if (tcp_ != nullptr && !tcp_->leap(run.sides[client_end], run.sides[1 - client_end], from.tcp)) return false;
    from.flow = flow_;
    from.steps = steps_ + step_count_;
    FlowTotals& totals = flow_.record.totals;
    totals.latest_us = greater(totals.latest_us, run.latest_us);
    for (u32 side = 0; side < 2; ++side) {
      const RunSide& sent = run.sides[client_end ^ side];
      totals.packets[side] += lesser(sent.packets, max_u32 - totals.packets[side]);
      totals.bytes[side] += sent.frame_bytes;
      step_count_ += sent.packets;
    }
    set_deadline(run.last_clock, tcp_ != nullptr ? settings_.tcp.established : timeout(run.layer));
    return true;
  }

  // The end steps of a flow that a packet replaces are ordered by that packet, and others by their deadline.
  BALEEN_HD void end(u32 clock, const Packet* replaced_by = nullptr, EndReason reason = EndReason::timeout) {
    const bool timed_out = replaced_by == nullptr || replaced_by->own_clock() >= flow_.deadline;
    flow_.deadline = no_deadline;
    FlowEnd* listed = heap_ == nullptr ? nullptr : list_end(clock, replaced_by, timed_out ? reason : EndReason::reuse);
    if (tcp_ != nullptr) end_session(clock, replaced_by, timed_out);
    if (listed != nullptr) listed->steps_before = step_count_;
  }

 private:
  BALEEN_HD void end_session(u32 clock, const Packet* replaced_by, bool timed_out) {
    if (tcp_->session().state == TcpState::none) {
      if (timed_out) tcp_->forget_session();  // else the SYN that replaces it may still need its early answer
      return;
    }
    for (u8 side = 0; side < 2; ++side) {
      Step step{nullptr, flow_.record.totals};
      step.side = side;
      step.from_lower = flow_.record.client_is_lower == (side == client);
      step.clock = clock;
      step.replaced_by = replaced_by;
      tcp_->end_side(step);
      store_whole(steps_ + step_count_++, step);
    }
    tcp_->forget_session();
  }

  BALEEN_HD FlowEnd* list_end(u32 clock, const Packet* replaced_by, EndReason reason) {
    auto* end = heap_->allocate<FlowEnd>(1);
    if (end == nullptr) return nullptr;
    *end = {flow_.record.totals, replaced_by, nullptr, 0, clock, flow_.record.client_is_lower, phase(), reason};
    (last_end_ == nullptr ? first_end_ : last_end_->next) = end;
    return last_end_ = end;
  }

  BALEEN_HD FlowPhase phase() const {
    if (tcp_ == nullptr)
      return flow_.record.totals.packets[server] > 0 ? FlowPhase::established : FlowPhase::unanswered;
    const TcpState state = tcp_->session().state;
    if (state == TcpState::closed) return FlowPhase::closed;
    if (state >= TcpState::established)
      return state == TcpState::established ? FlowPhase::established : FlowPhase::closing;
    if (state == TcpState::none) return FlowPhase::unanswered;
    return state == TcpState::syn_sent ? FlowPhase::syn_sent : FlowPhase::syn_received;
  }

  // A stamp that steps back does not shorten the flow's life.
  BALEEN_HD void set_deadline(u32 clock, u32 seconds) {
    flow_.deadline = greater(clock, second_of(flow_.record.totals.latest_us)) + lesser(seconds, longest_timeout) + 1;
  }

  BALEEN_HD bool is_live() const { return flow_.deadline != no_deadline; }
  BALEEN_HD u8 side_of(bool from_lower) const { return from_lower == flow_.record.client_is_lower ? client : server; }

  // An ICMP error about the flow neither starts it nor keeps it alive.
  BALEEN_HD void add_error(const Packet& packet, bool from_lower) {
    Step step{&packet};
    step.clock = packet.clock;
    if (is_live()) {
      step.side = side_of(from_lower);
      count(packet, step);
      if (tcp_ != nullptr) step.established = tcp_->session().state >= TcpState::established;
    }
    store_whole(steps_ + step_count_++, step);
  }

  BALEEN_HD void count(const Packet& packet, Step& step) {
    FlowTotals& totals = flow_.record.totals;
    totals.latest_us = greater(totals.latest_us, packet.time_us);
    totals.packets[step.side] += totals.packets[step.side] < max_u32 ? 1 : 0;
    totals.bytes[step.side] += packet.frame_size;
    step.totals = totals;
    step.established = totals.packets[server] > 0;
  }

  BALEEN_HD bool reopens(const Packet& packet, bool from_lower) const {
    return tcp_ != nullptr && !packet.bad_checksum && tcp_->session().is_reopened_by(packet.tcp, side_of(from_lower));
  }

  BALEEN_HD void start(const Packet& packet, bool from_lower) {
    constexpr u8 syn_ack = tcp_flag::syn | tcp_flag::ack;
    const bool from_server =
        settings_.picks_up(true) && packet.layer == Layer::tcp && (packet.tcp.flags & syn_ack) == syn_ack;
    flow_.record = {{u64{packet.ends.depth} << 56 | packet.number, packet.time_us}, from_lower != from_server};
    tally_.add(Counter::flows);
  }

  BALEEN_HD u32 timeout(Layer layer) const {
    if (tcp_ != nullptr) {
      const TcpSession& session = tcp_->session();
      if (session.state == TcpState::closed || session.both_finished()) return settings_.tcp.closed;
      return session.state >= TcpState::established ? settings_.tcp.established : settings_.tcp.fresh;
    }
    const Timeouts& timeouts = settings_.timeouts_without_session(layer);
    return flow_.record.totals.packets[server] > 0 ? timeouts.established : timeouts.fresh;
  }

  const FlowSettings& settings_;
  Tally tally_;
  TcpStreams* tcp_;
  TrackedFlow flow_;
  Step* steps_;
  u32 step_count_ = 0;
  const Heap* heap_ = nullptr;
  const FlowEnd* first_end_ = nullptr;
  FlowEnd* last_end_ = nullptr;
};

}  // namespace baleen
