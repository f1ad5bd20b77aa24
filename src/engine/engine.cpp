#include "engine/engine.hpp"

#include <thread>

#include "engine/live/queue_service.hpp"
#include "exec/device_fault.hpp"

namespace baleen {
namespace {

void run_lane(Lane& lane, u32 index, Handover& handover, Backend backend, u64 fails_after) {
  for (u64 number = 0, packets = 0;; ++number) {
    const Batch& batch = handover.await_batch(number);
    packets += batch.counts[Counter::packets];
    if (fails_after != 0 && packets > fails_after) fail_on_purpose(backend);
    const bool is_last = batch.ends_input;
    handover.finish(number, index, lane.process(batch));
    if (is_last) return;
  }
}

ChecksumTest checksum_test(ChecksumPolicy policy) {
  if (policy == ChecksumPolicy::automatic) return ChecksumTest::corrupt;
  return policy == ChecksumPolicy::validate ? ChecksumTest::wrong : ChecksumTest::none;
}

void take_in(const InputNews& news, RunResult& run) {
  run.stored_bytes += news.stored_bytes;
  run.captures_done = news.captures_done;
  std::ranges::copy(news.cut_captures, std::back_inserter(run.cut_captures));
  std::ranges::copy(news.faults, std::back_inserter(run.faults));
}

void add_times(StageTimes& total, const StageTimes& times) {
  for (const auto& [stage, time] : times) total[stage] += time;
}

}  // namespace

Engine::Engine(const EngineSettings& settings, const Plan& plan, std::vector<Module*> modules)
    : settings_{settings}, plan_{plan}, modules_{std::move(modules)} {
  for (u32 i = 0; i < plan.fronts; ++i) {
    const u32 seat = plan.seat_of_front(i);
    take_seat(seat);
    if (plan.is_live) {
      live_fronts_.emplace_back(plan, seat, settings.profile);
      continue;
    }
    if (seat == loaders_.size()) loaders_.emplace_back(plan.backend, plan.readers_per_seat, plan.piece_size);
    fronts_.emplace_back(plan, seat, loaders_[seat], settings.profile);
  }
  // A front's next batch overlaps with the report of its last.
  for (Module* module : modules_) module->reserve({plan.backend, plan.lanes, plan.fronts + 1, plan.piece_size});
  for (u32 i = 0; i < plan.lanes; ++i) {
    take_seat(plan.seat_of_lane(i));
    lanes_.emplace_back(plan, i, settings, modules_);
  }
}

RunResult Engine::run(const CaptureList& captures, const Observer& observer, CaptureTimeline* timeline) {
  timeline_ = timeline;
  Handover handover{plan_.lanes};
  PieceCutter cutter{captures, plan_.usual_piece_size, settings_.thread_count(), plan_.piece_size};
  const Numbering::Course fresh{{checksum_test(settings_.checksums), settings_.tunnels, settings_.shard},
                                settings_.checksums == ChecksumPolicy::automatic ? Numbering::checksum_sample : 0};
  InputProgress input{Indexer{plan_.index_tile_size}, {fresh, settings_.flow.separates_captures}};
  input.numbering.news.faults = captures.faults;
  std::vector<Job> jobs;
  for (u32 i = 0; i < plan_.fronts; ++i)
    jobs.emplace_back(plan_.seat_of_front(i), [&, i] { fronts_[i].run(cutter, input, handover); });
  RunResult result = run(std::move(jobs), handover, observer, [] {});

  for (const Front& front : fronts_) add_times(result.times, front.times());
  result.gave_up_checksums = input.numbering.gave_up_checksums;
  result.first_time_us = input.numbering.first_time_us.value_or(0);
  result.last_time_us = input.numbering.last_time_us;
  result.had_finer_stamps = input.had_finer_stamps;
  return result;
}

RunResult Engine::run(Intake& intake, const Observer& observer) {
  Handover handover{plan_.lanes, intake.awake_for()};
  const DecodeSettings decoding{checksum_test(settings_.checksums), settings_.tunnels};
  std::vector<Job> jobs;
  for (u32 i = 0; i < intake.queue_count(); ++i) jobs.emplace_back(0, [&, i] { serve_queue(intake, i); });
  for (u32 i = 0; i < plan_.fronts; ++i)
    jobs.emplace_back(plan_.seat_of_front(i), [&, i] { live_fronts_[i].run(intake, decoding, handover); });
  RunResult result = run(std::move(jobs), handover, observer, [&] { intake.abort(); });
  for (const LiveFront& front : live_fronts_) add_times(result.times, front.times());
  return result;
}

RunResult Engine::run(std::vector<Job> jobs, Handover& handover, const Observer& observer,
                      const std::function<void()>& abort) {
  const auto guarded = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (const Handover::Stopped&) {
      return;  // the thread that failed has said why
    } catch (...) {
      handover.fail(std::current_exception());
      abort();
    }
  };
  for (u32 i = 0; i < plan_.lanes; ++i)
    jobs.emplace_back(plan_.seat_of_lane(i),
                      [&, i] { run_lane(lanes_[i], i, handover, plan_.backend, settings_.fails_after); });
  RunResult result;
  {
    std::vector<std::jthread> threads;
    guarded([&] {
      for (const Job& job : jobs) {
        threads.emplace_back(guarded, [&] {
          take_seat(job.first);
          job.second();
        });
      }
      report(handover, result, observer);
    });
  }
  handover.rethrow_failure();
  for (const Lane& lane : lanes_) add_times(result.times, lane.times());
  return result;
}

void Engine::report(Handover& handover, RunResult& run, const Observer& observer) {
  std::vector<std::vector<std::any>> outputs(modules_.size());
  std::vector<Verdict> verdicts;
  for (u64 number = 0, last = max_u64; number <= last; ++number) {
    auto [results, batch] = handover.await_results(number);
    const auto start = std::chrono::steady_clock::now();
    if (batch.ends_input) last = number;
    const std::any revision = batch.revision;
    const auto settle = batch.settle;
    run.counts += batch.counts;
    take_in(batch.news, run);
    if (settings_.shard.index == 0) run.counts[Counter::capture_cut] += batch.news.cut_bytes;
    if (timeline_ != nullptr) std::ranges::copy(batch.news.starts, std::back_inserter(timeline_->starts));
    if (!settle) handover.retire(number);

    run.load = {};
    verdicts.clear();
    for (const LaneResult& result : results) {
      verdicts.insert(verdicts.end(), result.unjudged.begin(), result.unjudged.end());
      run.counts += result.counts;
      run.load = {run.load.flows + result.load.flows, run.load.stream_bytes + result.load.stream_bytes};
    }
    for (size_t module = 0; module < modules_.size(); ++module) {
      outputs[module].clear();
      for (LaneResult& result : results) outputs[module].push_back(std::move(result.module_outputs[module]));
      if (revision.has_value()) modules_[module]->revise(revision);
      modules_[module]->judge(outputs[module], run.counts, verdicts);
    }
    const auto judged = std::chrono::steady_clock::now();
    if (settle) {
      settle(verdicts);
      handover.retire(number);
    }
    for (size_t module = 0; module < modules_.size(); ++module) modules_[module]->report(outputs[module], run.counts);
    if (settings_.profile) {
      run.times["judge"] += {judged - start, 1};
      run.times["report"] += {std::chrono::steady_clock::now() - judged, 1};
    }
    if (observer) observer(run, revision.has_value());
  }
}

}  // namespace baleen
