#include "engine/lane.hpp"

#include <algorithm>
#include <utility>

namespace baleen {

Lane::Lane(const Plan& plan, const EngineSettings& settings, std::span<Module* const> modules)
    : work_{plan.backend, plan.lane_arena, settings.profile},
      inbox_{plan.backend, plan.parcel_packets(), plan.parcel_bytes()},
      defragmenter_{plan.backend, settings.flow, plan.datagrams, plan.fragment_store},
      flows_{plan.backend, settings.flow, plan.flows, plan.stream_store, plan.longest_run},
      largest_slice_{plan.slice_packets},
      slice_limit_{plan.slice_packets} {
  for (Module* module : modules) modules_.push_back(module->make_lane(plan.backend, plan.flows));
}

LaneResult Lane::process(const Batch& batch, u32 index) {
  const Share& share = batch.shares[index];
  // A lane with several lanes' worth of the batch may use their cores. Each costs a thread's start for each slice.
  const u64 lanes_worth = batch.shares.size() * share.packets.size() / greater<u64>(batch.counts[Counter::packets], 1);
  work_.set_cores(std::clamp<u64>(lanes_worth, 1, 8));
  process_packets(share.parcel.packets.empty() ? share.packets : inbox_.fetch(work_, share.parcel),
                  batch.validate_checksums);
  // Deadlines are whole seconds, so nothing more is due until the clock moves.
  if (const u32 now = batch.ends_input ? max_u32 : batch.clock; now != clock_) {
    clock_ = now;
    work_.reset();
    defragmenter_.expire(work_, now);
    end_flows(now);
  }
  LaneResult result{{}, std::exchange(counts_, {})};
  for (const auto& module : modules_) result.module_outputs.push_back(module->take_output());
  return result;
}

void Lane::process_packets(Span<const Packet* const> packets, bool validate_checksums) {
  while (!packets.empty()) {
    const Span<const Packet* const> slice = packets.first(slice_limit_);
    if (try_slice(slice, validate_checksums)) {
      if (slice.size() == slice_limit_) slice_limit_ = lesser(slice_limit_ + slice_limit_ / 16 + 1, largest_slice_);
    } else if (slice.size() > 1) {
      slice_limit_ = slice.size() / 2;
      continue;
    } else {
      ++counts_[Counter::packet_too_costly];
    }
    packets = packets.from(slice.size());
  }
}

bool Lane::try_slice(Span<const Packet* const> packets, bool validate_checksums) {
  for (;;) {
    try {
      work_.reset();
      run_modules(flows_.track(work_, defragmenter_.add_datagrams(work_, packets, validate_checksums)));
      defragmenter_.commit(work_);
      counts_ += work_.read_tally();
      return true;
    } catch (const WorkspaceFull&) {
      return false;
    } catch (const StateFull& full) {
      // A large slice may itself be what does not fit, since flows that end within it leave nothing behind.
      if ((packets.size() > largest_evicting_slice && !full.crowded) || !evict_flows(packets)) return false;
    } catch (const DatagramsFull&) {
      work_.reset();
      if (packets.size() > largest_evicting_slice || !defragmenter_.evict(work_)) return false;
      counts_ += work_.read_tally();
    }
  }
}

void Lane::run_modules(FlowBatch flows) {
  for (const auto& module : modules_) module->inspect(work_, flows);
  flows_.prepare_commit(work_);
  for (const auto& module : modules_) module->commit(work_, flows);
  flows_.commit(work_);
}

bool Lane::evict_flows(Span<const Packet* const> next) {
  work_.reset();
  const u32 cutoff = flows_.evict(work_, work_.read(work_.read(next.data())));
  end_flows(cutoff);
  return cutoff != no_deadline;
}

// Adds to the workspace's tally, which it then takes.
void Lane::end_flows(u32 cutoff) {
  flows_.expire_streamless(work_, cutoff);
  counts_ += work_.read_tally();
  end_streams(cutoff);
}

void Lane::end_streams(u32 cutoff) {
  for (u32 limit = 1 << 20;;) {
    try {
      work_.reset();
      const FlowBatch flows = flows_.end_due(work_, cutoff, limit);
      if (flows.empty()) return;
      run_modules(flows);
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
