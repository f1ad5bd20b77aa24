#pragma once

#include <cuda_runtime.h>

#include <bit>

#include "exec/gpu.hpp"
#include "exec/stage.hpp"

namespace baleen::gpu {

constexpr u32 warp_size = 32;
constexpr u32 block_size = 128;
constexpr u32 crew_size = 256;

// An item has 2^spread threads.
template <class Stage>
__global__ void __launch_bounds__(block_size) run_stage(u32 items, u32 spread, const __grid_constant__ Stage stage) {
  const u64 thread = u64{blockIdx.x} * block_size + threadIdx.x;
  const u32 rank = threadIdx.x & ((1U << spread) - 1);
  if (thread >> spread >= items) return;
  if constexpr (TeamStage<Stage>) {
    stage(static_cast<u32>(thread >> spread), Team{rank, warp_size});
  } else if (rank == 0) {
    stage(static_cast<u32>(thread >> spread));
  }
}

// The first `team_threads` threads are a warp for each item, or none. Those after them are as in run_stage.
template <class Stage>
__global__ void __launch_bounds__(block_size)
    run_mixed(u32 items, u32 spread, u32 team_threads, const __grid_constant__ Stage stage) {
  const u64 thread = u64{blockIdx.x} * block_size + threadIdx.x;
  const bool in_team = thread < team_threads;
  const u64 item = in_team ? thread / warp_size : (thread - team_threads) >> spread;
  if (item >= items || (!in_team && (threadIdx.x & ((1U << spread) - 1)) != 0)) return;
  if (team_threads > 0 && stage.deserves_team(static_cast<u32>(item)) != in_team) return;
  stage(static_cast<u32>(item), in_team ? Team{threadIdx.x % warp_size, warp_size} : Team{});
}

template <class Stage>
__global__ void __launch_bounds__(crew_size, 3) run_crews(const __grid_constant__ Stage stage) {
  __shared__ u32 shared[Crew::most_shared_words];
  stage(blockIdx.x, Crew{{threadIdx.x % warp_size, warp_size},
                         threadIdx.x / warp_size,
                         crew_size / warp_size,
                         {shared, Crew::most_shared_words}});
}

template <class... Parameters, class... Arguments>
void start(void (*kernel)(Parameters...), u32 blocks, u32 threads, Stream stream, Urgency urgency,
           const Arguments&... arguments) {
  cudaLaunchAttribute priority{cudaLaunchAttributePriority};
  priority.val.priority = priority_of(urgency);
  const cudaLaunchConfig_t shape{blocks, threads, 0, static_cast<cudaStream_t>(stream), &priority, 1};
  check_launch(cudaLaunchKernelEx(&shape, kernel, arguments...));
}

template <class Stage>
void launch(Stream stream, u32 items, const Stage& stage) {
  if constexpr (CrewStage<Stage>) {
    start(run_crews<Stage>, items, crew_size, stream, Urgency::bulk, stage);
  } else {
    constexpr Urgency urgency = TeamStage<Stage> || DivergentStage<Stage> ? Urgency::chain : Urgency::brief;
    u32 spread = urgency == Urgency::chain ? std::countr_zero(warp_size) : 0;
    while (DivergentStage<Stage> && spread > 0 && u64{items} << spread > resident_threads()) --spread;
    const auto blocks_for = [&](u32 more_threads) {
      return static_cast<u32>(((u64{items} << spread) + more_threads + block_size - 1) / block_size);
    };
    if constexpr (MixedStage<Stage>) {
      const u32 team_threads = items <= resident_threads() / 2 ? items * warp_size : 0;
      start(run_mixed<Stage>, blocks_for(team_threads), block_size, stream, urgency, items, spread, team_threads,
            stage);
    } else {
      start(run_stage<Stage>, blocks_for(0), block_size, stream, urgency, items, spread, stage);
    }
  }
}

}  // namespace baleen::gpu

#define BALEEN_KERNEL(Stage) template void baleen::gpu::launch<Stage>(baleen::gpu::Stream, baleen::u32, const Stage&)
