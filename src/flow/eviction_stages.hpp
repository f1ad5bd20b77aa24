#pragma once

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

struct CountByStaleness {
  static constexpr const char* name = "flows: rank";
  Staleness staleness;
  Span<u64> counts;

  BALEEN_HD void operator()(FlowId flow) const {
    if (staleness.state.deadlines[flow] != no_deadline) fetch_add(&counts[staleness.rank(flow)], 1);
  }
};

struct HastenDeadlines {
  static constexpr const char* name = "flows: evict";
  Staleness staleness;
  u32 least_rank;
  Tally tally;

  BALEEN_HD void operator()(FlowId flow) const {
    if (staleness.state.deadlines[flow] <= staleness.clock || staleness.rank(flow) < least_rank) return;
    staleness.state.deadlines[flow] = staleness.clock;
    tally.add(Counter::flow_evicted);
  }
};

}  // namespace baleen
