#include "engine/placement.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "exec/gpu.hpp"

namespace baleen {
namespace {

// About what a core inspects in the half second that CUDA and its memory take to set up.
constexpr u64 bytes_while_cuda_starts = 32 * u64{mib};

Placement on_cpu(std::string reason) {
  return {Backend::cpu, std::move(reason),
          static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE))};
}

Placement on_gpu() {
  if constexpr (gpu::built) {
    const gpu::Device device = gpu::open_device();
    return {Backend::gpu, device.name, device.free_memory};
  }
  throw Error("this build has no CUDA");
}

}  // namespace

Placement choose_placement(const EngineSettings& settings, u64 input_size) {
  const BackendChoice choice = settings.backend;
  if (choice == BackendChoice::cpu) return on_cpu("--backend cpu was given");
  if (choice == BackendChoice::automatic && input_size / settings.thread_count() < bytes_while_cuda_starts)
    return on_cpu("the capture is too small to repay starting a GPU");
  try {
    return on_gpu();
  } catch (const Error& error) {
    const std::string reason = std::string{"no GPU can be used: "} + error.what();
    if (choice == BackendChoice::gpu) throw Error(reason);
    return on_cpu(reason);
  }
}

}  // namespace baleen
