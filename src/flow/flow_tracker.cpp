#include "flow/flow_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "flow/eviction_stages.hpp"

namespace baleen {
namespace {

template <class Stage>
std::vector<u64> weigh(Workspace& work, u32 flows, const Stage& stage) {
  work.for_each(flows, stage);
  std::vector<u64> weights;
  work.download(stage.weights, weights);
  return weights;
}

// How far down from their end the weights have to be taken, to add up to so much.
u32 lowest_that_reaches(const std::vector<u64>& weights, u64 sum) {
  auto place = static_cast<u32>(weights.size());
  for (u64 taken = 0; taken < sum && place > 0;) taken += weights[--place];
  return place;
}

}  // namespace

FlowTracker::FlowTracker(Backend backend, const FlowSettings& settings, u32 capacity, u64 store_size, u32 longest_run)
    : settings_{settings},
      longest_run_{longest_run},
      table_{backend,
             capacity,
             {.with_vlans = settings.vlan_in_key,
              .with_depth = settings.depth_in_key,
              .with_capture = settings.separates_captures}},
      records_{backend, capacity},
      tcp_records_{backend, capacity},
      store_{backend, 2 * capacity, store_size, capacity} {}

FlowBatch FlowTracker::track(Workspace& work, Span<const Packet* const> packets, u32 cutoff) {
  const u32 long_from = longest_run_ == 0 ? max_u32 : 4 * shortest_run();
  return walk(work, table_.group(work, packets, {cutoff, !lists_ends_}, long_from), EndReason::timeout);
}

void FlowTracker::expire_streamless(Workspace& work, u32 cutoff) {
  if (!lists_ends_) work.for_each(table_.id_limit(), ExpireStreamless{state(), cutoff});
}

FlowBatch FlowTracker::end_due(Workspace& work, u32 cutoff, u32 limit, EndReason reason) {
  return walk(work, table_.due(work, cutoff, limit), reason);
}

void FlowTracker::abandon_one_due(Workspace& work, u32 cutoff) {
  const FlowId flow = work.read(table_.due(work, cutoff, 1).flows.data());
  work.zero(table_.deadlines().slice(flow, 1));
  work.zero(store_.carries().slice(2 * flow, 2));
}

u32 FlowTracker::evict(Workspace& work, const Packet& next, u32 wanted) {
  const u32 clock = greater(next.clock, no_deadline + 1);
  const u64 clock_us = u64{clock} * microseconds_per_second;
  const Staleness staleness{state(), std::clamp<u64>(next.time_us, clock_us, clock_us + microseconds_per_second),
                            clock};
  const Burden burden{state(), store_.carries(), store_.memos().carries, clock, wanted == 0};
  const std::vector<u64> by_grade =
      weigh(work, table_.id_limit(), WeighByGrade{burden, work.allocate_zeroed<u64>(Burden::grades)});
  const u64 total = std::reduce(by_grade.begin(), by_grade.end());
  if (total == 0) return no_deadline;
  const u32 least_grade = lowest_that_reaches(by_grade, burden.of_bytes ? total - total / 4 : total / 4 + 1);
  const u64 suspected = std::reduce(by_grade.begin() + least_grade, by_grade.end());
  const Suspects suspects{burden, least_grade, staleness};
  const std::vector<u64> by_rank =
      weigh(work, table_.id_limit(), WeighByStaleness{suspects, work.allocate_zeroed<u64>(Staleness::ranks)});
  const u64 eighth = (total + 7) / 8;
  const u64 most = std::clamp(suspected / 2, eighth, 3 * eighth);
  const u32 least_rank = lowest_that_reaches(by_rank, std::clamp<u64>(wanted, eighth, most));
  work.for_each(table_.id_limit(), HastenDeadlines{suspects, least_rank, work.tally()});
  return clock;
}

// The root of the longest flow's packets, so that leaping over its runs takes about as long as walking one. It is 0 if
// no flow has enough of them to repay that.
u32 FlowTracker::choose_run_length(const Groups& groups) const {
  return groups.longest == 0 ? 0
                             : std::clamp(static_cast<u32>(std::sqrt(groups.longest)), shortest_run(), longest_run_);
}

FlowBatch FlowTracker::walk(Workspace& work, const Groups& groups, EndReason reason) {
  const Span<FlowWork> flows = work.allocate<FlowWork>(groups.size());
  walked_ = groups.flows;
  tracked_ = work.allocate<TrackedFlow>(groups.size());
  const u32 run_length = choose_run_length(groups);
  const u32 run_count = run_length == 0 ? 0 : groups.packets.size() / run_length;
  const Runs runs{run_length, work.allocate<RunSummary>(run_count), work.allocate<Leap>(run_count),
                  work.allocate<Span<const Step>>(run_count)};
  work.for_each(run_count, SummariseRuns{settings_, groups, runs});
  const Assembly assembly = store_.open(work, 2 * groups.size());
  work.for_each(groups.size(), TrackFlows{settings_, groups, runs, state(), assembly, flows, tracked_, work.tally(),
                                          lists_ends_, reason});
  work.for_each(run_count, TrackRuns{settings_, groups, runs, work.tally()});
  store_.gather(work, assembly);
  return {flows, runs.steps, run_length, store_.has_streams(), groups.packets.size(), &store_};
}

void FlowTracker::commit(Workspace& work) {
  work.for_each(walked_.size(), CommitFlows{walked_, tracked_, state()});
  store_.commit(work);
}

}  // namespace baleen
