#pragma once

#include <cuda_runtime.h>

#include "exec/gpu.hpp"
#include "exec/stage.hpp"

namespace baleen::gpu {

constexpr u32 warp_size = 32;
constexpr u32 block_size = 128;

template <class Stage>
__global__ void __launch_bounds__(block_size) run_stage(u32 items, const __grid_constant__ Stage stage) {
  const u64 thread = u64{blockIdx.x} * block_size + threadIdx.x;
  if constexpr (TeamStage<Stage>) {
    if (thread / warp_size < items)
      stage(static_cast<u32>(thread / warp_size), Team{threadIdx.x % warp_size, warp_size});
  } else {
    if (thread < items) stage(static_cast<u32>(thread));
  }
}

template <class Stage>
void launch(Stream stream, u32 items, const Stage& stage) {
  const u64 threads = u64{items} * (TeamStage<Stage> ? warp_size : 1);
  const auto blocks = static_cast<u32>((threads + block_size - 1) / block_size);
  run_stage<<<blocks, block_size, 0, static_cast<cudaStream_t>(stream)>>>(items, stage);
  check_launch();
}

}  // namespace baleen::gpu

#define BALEEN_KERNEL(Stage) template void baleen::gpu::launch<Stage>(baleen::gpu::Stream, baleen::u32, const Stage&)
