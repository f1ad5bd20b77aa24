#include "engine/placement.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "exec/gpu.hpp"

namespace baleen {
namespace {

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

Placement choose_placement(BackendChoice choice) {
  if (choice == BackendChoice::cpu) return on_cpu("--backend cpu was given");
  try {
    return on_gpu();
  } catch (const Error& error) {
    const std::string reason = std::string{"no GPU can be used: "} + error.what();
    if (choice == BackendChoice::gpu) throw Error(reason);
    return on_cpu(reason);
  }
}

}  // namespace baleen
