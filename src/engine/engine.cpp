#include "engine/engine.hpp"

#include <thread>

namespace baleen {
namespace {

template <class Work>
void guarded(Handover& handover, const Work& work) {
  try {
    work();
  } catch (const Handover::Stopped&) {
    return;  // the thread that failed has said why
  } catch (...) {
    handover.fail(std::current_exception());
  }
}

void run_lane(Lane& lane, u32 index, Handover& handover) {
  for (u64 number = 0;; ++number) {
    const Batch& batch = handover.await_batch(number);
    const bool is_last = batch.ends_input;
    handover.finish(number, index, lane.process(batch));
    if (is_last) return;
  }
}

ChecksumTest checksum_test(ChecksumPolicy policy) {
  if (policy == ChecksumPolicy::automatic) return ChecksumTest::corrupt;
  return policy == ChecksumPolicy::validate ? ChecksumTest::wrong : ChecksumTest::none;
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
    if (seat == loaders_.size()) loaders_.emplace_back(plan.backend, plan.readers_per_seat, plan.piece_size);
    fronts_.emplace_back(plan, seat, loaders_[seat], settings.profile);
  }
  for (u32 i = 0; i < plan.lanes; ++i) {
    take_seat(plan.seat_of_lane(i));
    lanes_.emplace_back(plan, i, settings, modules_);
  }
}

RunResult Engine::run(const CaptureList& captures) {
  RunResult result;
  Handover handover{plan_.lanes};
  PieceCutter cutter{captures, plan_.piece_size};
  InputProgress input{Indexer{plan_.index_tile_size},
                      {checksum_test(settings_.checksums), settings_.tunnels},
                      settings_.checksums == ChecksumPolicy::automatic};
  {
    std::vector<std::jthread> threads;
    const auto start_thread = [&](u32 seat, const std::function<void()>& work) {
      threads.emplace_back([&, seat, work] {
        guarded(handover, [&] {
          take_seat(seat);
          work();
        });
      });
    };
    guarded(handover, [&] {
      for (u32 i = 0; i < plan_.fronts; ++i)
        start_thread(plan_.seat_of_front(i), [&, i] { fronts_[i].run(cutter, input, handover); });
      for (u32 i = 0; i < plan_.lanes; ++i)
        start_thread(plan_.seat_of_lane(i), [&, i] { run_lane(lanes_[i], i, handover); });
      report(handover, result);
    });
  }
  handover.rethrow_failure();

  for (const Front& front : fronts_) add_times(result.times, front.times());
  for (const Lane& lane : lanes_) add_times(result.times, lane.times());
  result.gave_up_checksums =
      settings_.checksums == ChecksumPolicy::automatic && input.decoding.checksums == ChecksumTest::none;
  result.first_time_us = input.first_time_us;
  result.last_time_us = input.last_time_us;
  result.faults = captures.faults;
  result.faults.insert(result.faults.end(), input.faults.begin(), input.faults.end());
  return result;
}

void Engine::report(Handover& handover, RunResult& run) {
  Counts& counts = run.counts;
  for (u64 number = 0;; ++number) {
    Handover::Finished finished = handover.await_results(number);
    const auto start = std::chrono::steady_clock::now();
    counts += finished.counts;
    for (const LaneResult& result : finished.results) counts += result.counts;
    for (size_t module = 0; module < modules_.size(); ++module) {
      std::vector<std::any> outputs;
      outputs.reserve(finished.results.size());
      for (LaneResult& result : finished.results) outputs.push_back(std::move(result.module_outputs[module]));
      modules_[module]->report(outputs, counts);
    }
    if (settings_.profile) run.times["report"] += {std::chrono::steady_clock::now() - start, 1};
    if (finished.ends_input) return;
  }
}

}  // namespace baleen
