#include "engine/lane.hpp"

#include <algorithm>
#include <utility>

#include "engine/deal_stages.hpp"

namespace baleen {

Lane::Lane(const Plan& plan, u32 index, const EngineSettings& settings, std::span<Module* const> modules)
    : index_{index},
      seat_{plan.seat_of_lane(index)},
      lanes_{plan.lanes},
      is_live_{plan.is_live},
      tracks_flows_{std::ranges::any_of(modules, &Module::wants_flows)},
      work_{plan.backend, plan.lane_arena, settings.profile},
      inbox_{plan.backend, plan.parcel_packets(), plan.parcel_bytes()},
      unwrapper_{plan.backend, settings.flow, index, plan.lanes, plan.datagrams, plan.fragment_store},
      flows_{plan.backend, settings.flow, plan.flows, plan.stream_store, plan.longest_run},
      largest_slice_{plan.slice_packets},
      slice_limit_{plan.slice_packets} {
  for (Module* module : modules) modules_.push_back(module->make_lane(plan.backend, plan.flows));
  if (std::ranges::any_of(modules, &Module::wants_flow_ends)) flows_.list_ends();
  if (is_live_) work_.warm_up();
}

LaneResult Lane::process(const Batch& batch) {
  if (batch.revision.has_value()) {
    for (const auto& module : modules_) module->revise(work_, batch.revision, flows_.id_limit());
  }
  flows_.audit_tcp(std::ranges::any_of(modules_, [](const auto& module) { return module->wants_tcp_audit(); }));
  const Dealt dealt = take_share(batch);
  // A lane with several lanes' worth of the batch may use their cores. Each costs a thread's start for each slice.
  const u64 lanes_worth = batch.shares.size() * dealt.own.size() / greater<u64>(batch.counts[Counter::packets], 1);
  work_.set_cores(std::clamp<u64>(lanes_worth, 1, 8));
  nears_end_ = batch.nears_end;
  process_packets(dealt, batch.clock);
  announce_end();
  const bool ends_all = batch.ends_flows || batch.ends_input;
  // Deadlines are whole seconds, so nothing more is due until the clock moves.
  if (const u32 now = ends_all ? max_u32 : batch.clock; now != clock_ && tracks_flows_) {
    clock_ = ends_all ? 0 : now;
    work_.reset();
    unwrapper_.expire(work_, now);
    end_flows(now, ends_all ? EndReason::shutdown : EndReason::timeout);
    if (is_live_) {
      work_.reset();
      load_ = {flows_.count_live(work_), flows_.stored_bytes()};
    }
  }
  LaneResult result{{}, std::exchange(unjudged_, {}), std::exchange(counts_, {}), load_};
  for (const auto& module : modules_) result.module_outputs.push_back(module->take_output());
  return result;
}

Lane::Dealt Lane::take_share(const Batch& batch) {
  const Share& own = batch.shares[index_];
  if (batch.seat == seat_) return {own.packets, batch.wrapped.packets, batch.decoding};
  inbox_.clear();
  return {inbox_.fetch(work_, own.parcel), inbox_.fetch(work_, batch.wrapped.parcel), batch.decoding};
}

Span<const Packet* const> Lane::list(const Dealt& dealt, u32 first, u32 count) {
  if (dealt.wrapped.empty()) return dealt.own.slice(first, count);
  const Span<const Packet*> merged = work_.allocate<const Packet*>(count);
  work_.for_each(count, MergePackets{dealt.own, dealt.wrapped, first, merged});
  return merged;
}

Packet Lane::read_packet(const Dealt& dealt, u32 index) { return work_.read(work_.read(list(dealt, index, 1).data())); }

void Lane::process_packets(const Dealt& dealt, u32 clock) {
  for (u32 first = 0; first < dealt.size();) {
    const u32 count = lesser(dealt.size() - first, slice_limit_);
    // Flows that time out go through the stages with the packets, which spares most batches a second pass.
    const bool ends_flows = count == dealt.size() && count > largest_evicting_slice && clock != clock_;
    if (try_slice(dealt, first, count, ends_flows ? clock : no_deadline)) {
      if (count == slice_limit_) slice_limit_ = lesser(slice_limit_ + slice_limit_ / 16 + 1, largest_slice_);
    } else if (count > 1) {
      slice_limit_ = count / 2;
      continue;
    } else {
      ++counts_[Counter::packet_too_costly];
      work_.reset();
      if (is_live_) unjudged_.push_back({read_packet(dealt, first).number});
    }
    first += count;
  }
}

bool Lane::try_slice(const Dealt& dealt, u32 first, u32 count, u32 cutoff) {
  for (;;) {
    try {
      work_.reset();
      const Arrivals arrivals = admit({list(dealt, first, count), !dealt.wrapped.empty(), dealt.decoding});
      const bool unwraps = tracks_flows_ && arrivals.has_wrapped && !arrivals.packets.empty();
      const Span<const Packet* const> packets =
          unwraps ? unwrapper_.unwrap(work_, arrivals.packets, dealt.decoding) : arrivals.packets;
      run_modules(tracks_flows_ ? flows_.track(work_, packets, cutoff) : FlowBatch{}, first + count == dealt.size());
      if (unwraps) unwrapper_.commit(work_);
      counts_ += work_.read_tally();
      return true;
    } catch (const WorkspaceFull&) {
      return false;
    } catch (const StateFull& full) {
      // A large slice may itself be what does not fit, since flows that end within it leave nothing behind.
      if ((count > largest_evicting_slice && !full.crowded) || !evict_flows(dealt, first, full.flows_too_many))
        return false;
    } catch (const DatagramsFull& full) {
      work_.reset();
      if (count > largest_evicting_slice || !unwrapper_.evict(work_, full)) return false;
      counts_ += work_.read_tally();
    }
  }
}

Arrivals Lane::admit(Arrivals arrivals) {
  arrivals.lane = index_;
  arrivals.lanes = lanes_;
  for (const auto& module : modules_) module->admit(work_, arrivals);
  return arrivals;
}

void Lane::run_modules(FlowBatch flows, bool ends_batch) {
  for (const auto& module : modules_) module->inspect(work_, flows);
  if (ends_batch) announce_end();
  if (tracks_flows_) flows_.prepare_commit(work_);
  for (const auto& module : modules_) module->commit(work_, flows);
  if (tracks_flows_) flows_.commit(work_);
}

void Lane::announce_end() {
  if (nears_end_) std::exchange(nears_end_, {})();
}

bool Lane::evict_flows(const Dealt& dealt, u32 next, u32 wanted) {
  work_.reset();
  const u32 cutoff = flows_.evict(work_, read_packet(dealt, next), wanted);
  end_flows(cutoff, EndReason::eviction);
  return cutoff != no_deadline;
}

// Adds to the workspace's tally, which it then takes.
void Lane::end_flows(u32 cutoff, EndReason reason) {
  flows_.expire_streamless(work_, cutoff);
  counts_ += work_.read_tally();
  end_streams(cutoff, reason);
}

void Lane::end_streams(u32 cutoff, EndReason reason) {
  // Each round looks at every deadline, but a small one stays within a CPU's cache.
  for (u32 limit = lesser(greater(flows_.id_limit() / 32, largest_slice_), 1U << 20);;) {
    try {
      work_.reset();
      const FlowBatch flows = flows_.end_due(work_, cutoff, limit, reason);
      if (flows.empty()) return;
      admit({});
      run_modules(flows, false);
      counts_ += work_.read_tally();
      if (flows.size() < limit) return;
    } catch (const WorkspaceFull&) {
      if (limit > 1) {
        limit /= 2;
        continue;
      }
      work_.reset();
      flows_.abandon_one_due(work_, cutoff);
      ++counts_[Counter::flow_end_too_costly];
    }
  }
}

}  // namespace baleen
