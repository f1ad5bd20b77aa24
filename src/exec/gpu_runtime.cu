#include <cuda_runtime.h>

#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "exec/gpu.hpp"

namespace baleen::gpu {
namespace {

constexpr size_t largest_stack = 3 * kib;

// Otherwise each kernel is loaded at its first launch, which stalls the first batch. It is set before any thread that
// might read the environment starts.
[[maybe_unused]] const int eager_loading = setenv("CUDA_MODULE_LOADING", "EAGER", 0);

void check(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the run on the other cards would find it
  throw Error("the GPU failed to " + action + ": " + cudaGetErrorString(status));
}

cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream); }

}  // namespace

u32 device_count() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) throw Error("no NVIDIA driver is installed");
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
    throw Error(cudaGetErrorString(status));
  return static_cast<u32>(count);
}

Device open_device(u32 card) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, static_cast<int>(card)), "describe itself");
  if (properties.major * 10 + properties.minor < 75) {
    throw Error(std::string{properties.name} + " is older than compute capability 7.5");
  }
  select_device(card);
  size_t free_memory = 0;
  size_t total_memory = 0;
  // Growing the stacks later would wait for every stream.
  check(cudaDeviceSetLimit(cudaLimitStackSize, largest_stack), "reserve its threads' stacks");
  check(cudaMemGetInfo(&free_memory, &total_memory), "start");
  return {properties.name, free_memory};
}

void reach_peer(u32 card) {
  // A refusal would otherwise stay behind, and be taken for the next launch's.
  if (cudaDeviceEnablePeerAccess(static_cast<int>(card), 0) != cudaSuccess) cudaGetLastError();
}

void select_device(u32 card) { check(cudaSetDevice(static_cast<int>(card)), "start"); }

u32 selected_device() {
  int card = 0;
  check(cudaGetDevice(&card), "name itself");
  return static_cast<u32>(card);
}

Stream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority_of(Urgency::brief)), "create a stream");
  return stream;
}

void destroy_stream(Stream stream) noexcept { cudaStreamDestroy(native(stream)); }

void wait(Stream stream) { check(cudaStreamSynchronize(native(stream)), "finish its work"); }

void* allocate(u64 size) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size), "allocate " + std::to_string(size) + " bytes");
  check(cudaMemset(memory, 0, size), "fill memory");
  wait(nullptr);
  return memory;
}

void release(void* memory) noexcept { cudaFree(memory); }

void* allocate_pinned(u64 size) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, size), "pin " + std::to_string(size) + " bytes of host memory");
  return memory;
}

void release_pinned(void* memory) noexcept { cudaFreeHost(memory); }

void pin(void* memory, u64 size) {
  check(cudaHostRegister(memory, size, cudaHostRegisterPortable | cudaHostRegisterMapped), "reach a ring of packets");
}

void unpin(void* memory) noexcept { cudaHostUnregister(memory); }

void copy(Stream stream, void* target, const void* source, u64 size) {
  check(cudaMemcpyAsync(target, source, size, cudaMemcpyDefault, native(stream)), "copy");
}

void fill(Stream stream, void* target, u8 byte, u64 size) {
  check(cudaMemsetAsync(target, byte, size, native(stream)), "fill memory");
}

// CUDA counts down from 0, and clamps to what the card has.
int priority_of(Urgency urgency) { return -static_cast<int>(urgency); }

u32 resident_threads() {
  thread_local const u32 threads = [] {
    const auto card = static_cast<int>(selected_device());
    int processors = 0;
    int each = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, card), "describe itself");
    check(cudaDeviceGetAttribute(&each, cudaDevAttrMaxThreadsPerMultiProcessor, card), "describe itself");
    return static_cast<u32>(processors * each);
  }();
  return threads;
}

void check_launch(int status) {
  if (status != cudaSuccess) check(static_cast<cudaError_t>(status), "launch a kernel");
}

}  // namespace baleen::gpu
