#pragma once

#include "base/words.hpp"
#include "flow/track_stages.hpp"

namespace baleen {

// Ranks a live flow by the share of its timeout that it has been idle for. By deadline alone, a handshake that is under
// way would go before a session that has been silent for minutes.
struct Staleness {
  static constexpr u32 ties = 8;  // equally stale flows are spread over these, so that they do not all go at once
  static constexpr u32 ranks = 512 * ties;

  FlowState state;
  u64 now_us;
  u32 clock;

  BALEEN_HD u32 rank(FlowId flow) const {
    if (state.deadlines[flow] <= clock) return ranks - 1;
    const u64 latest_us = lesser(state.records[flow].totals.latest_us, now_us);
    const u32 timeout = state.deadlines[flow] - lesser(second_of(latest_us), clock);
    u64 share = (lesser(now_us - latest_us, u64{1} << 48) << 12) / timeout;
    u32 doublings = 0;
    for (; share >= 16; share /= 2) ++doublings;
    return (8 * doublings + static_cast<u32>(share)) * ties +
           hash_word(0, state.records[flow].totals.first_packet) % ties;
  }
};

// What a flow takes of that which has run out. Its grade is the higher, the likelier it is part of what caused that: a
// flood has to give way before the idle sessions beside it, however fresh it is.
struct Burden {
  static constexpr u32 grades = 33;

  FlowState state;
  Span<const Carry> carries;
  Span<const Carry> memos;
  u32 clock;
  bool of_bytes;  // or else of places in the table

  BALEEN_HD u32 weight(FlowId flow) const {
    if (state.deadlines[flow] == no_deadline) return 0;
    return of_bytes ? carries[2 * flow].size + carries[2 * flow + 1].size + memos[flow].size : 1;
  }

  BALEEN_HD u32 grade(FlowId flow) const {
    if (state.deadlines[flow] <= clock) return grades - 1;
    if (!of_bytes) return is_half_open(flow) ? 1 : 0;
    return highest_bit(weight(flow));
  }

  BALEEN_HD bool is_half_open(FlowId flow) const {
    if (state.keys[flow].protocol != ip_protocol::tcp) return state.records[flow].totals.packets[server] == 0;
    return state.tcp_records[flow].session.state < TcpState::established;
  }
};

struct WeighByGrade {
  static constexpr const char* name = "flows: grade";
  Burden burden;
  Span<u64> weights;

  BALEEN_HD void operator()(FlowId flow) const {
    if (const u32 weight = burden.weight(flow); weight != 0) add_to(&weights[burden.grade(flow)], weight);
  }
};

struct Suspects {
  Burden burden;
  u32 least_grade;
  Staleness staleness;

  BALEEN_HD bool include(FlowId flow) const { return burden.weight(flow) != 0 && burden.grade(flow) >= least_grade; }
};

struct WeighByStaleness {
  static constexpr const char* name = "flows: rank";
  Suspects suspects;
  Span<u64> weights;

  BALEEN_HD void operator()(FlowId flow) const {
    if (suspects.include(flow)) add_to(&weights[suspects.staleness.rank(flow)], suspects.burden.weight(flow));
  }
};

struct HastenDeadlines {
  static constexpr const char* name = "flows: evict";
  Suspects suspects;
  u32 least_rank;
  Tally tally;

  BALEEN_HD void operator()(FlowId flow) const {
    const Staleness& staleness = suspects.staleness;
    if (staleness.state.deadlines[flow] <= staleness.clock || !suspects.include(flow) ||
        staleness.rank(flow) < least_rank)
      return;
    staleness.state.deadlines[flow] = staleness.clock;
    tally.add(Counter::flow_evicted);
  }
};

}  // namespace baleen
