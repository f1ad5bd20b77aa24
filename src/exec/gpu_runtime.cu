#include <cuda_runtime.h>

#include <chrono>
#include <cstdlib>
#include <string>

#include "exec/device_fault.hpp"
#include "exec/gpu.hpp"

namespace baleen::gpu {
namespace {

constexpr size_t largest_stack = 3 * kib + 512;  // ParseDialogues has it; -Xptxas -v tells

// Otherwise each kernel is loaded at its first launch, which stalls the first batch. It is set before any thread that
// might read the environment starts.
[[maybe_unused]] const int eager_loading = setenv("CUDA_MODULE_LOADING", "EAGER", 0);

void check(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the run on the other cards would find it
  throw DeviceFault("the GPU failed to " + action + ": " + cudaGetErrorString(status));
}

cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream); }

constexpr u32 couriers = 256;

// Each store is a transaction on the link, so they are as wide as the source allows.
__device__ void deliver(Delivery delivery) {
  const Bytes source = delivery.on_card;
  const u32 words =
      reinterpret_cast<std::uintptr_t>(source.data()) % sizeof(u64) == 0 ? source.size() / sizeof(u64) : 0;
  for (u32 i = threadIdx.x; i < words; i += couriers)
    reinterpret_cast<u64*>(delivery.pinned)[i] = reinterpret_cast<const u64*>(source.data())[i];
  for (u32 i = words * sizeof(u64) + threadIdx.x; i < source.size(); i += couriers) delivery.pinned[i] = source[i];
}

__global__ void deliver_and_stamp(Delivery first, Delivery second, volatile u32* stamp, u32 number) {
  deliver(first);
  deliver(second);
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence_system();
  *stamp = number;
}

__global__ void trapping_kernel() { __trap(); }

}  // namespace

u32 device_count() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) throw DeviceFault("no NVIDIA driver is installed");
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
    throw DeviceFault(cudaGetErrorString(status));
  return static_cast<u32>(count);
}

Device open_device(u32 card) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, static_cast<int>(card)), "describe itself");
  if (properties.major * 10 + properties.minor < 75) {
    throw DeviceFault(std::string{properties.name} + " is older than compute capability 7.5");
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

Mark create_mark() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return event;
}

void destroy_mark(Mark mark) noexcept { cudaEventDestroy(static_cast<cudaEvent_t>(mark)); }

void set_mark(Stream stream, Mark mark) {
  check(cudaEventRecord(static_cast<cudaEvent_t>(mark), native(stream)), "order its work");
}

void await_mark(Stream stream, Mark mark) {
  check(cudaStreamWaitEvent(native(stream), static_cast<cudaEvent_t>(mark)), "order its work");
}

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

// Watching the stamp is quicker than waiting through the driver, which is left for long work and for a failed kernel.
void post(Stream stream, Delivery first, Delivery second, u32* stamp, u32 number) {
  deliver_and_stamp<<<1, couriers, 0, native(stream)>>>(first, second, stamp, number);
  check_launch(cudaPeekAtLastError());
  const auto long_work = std::chrono::steady_clock::now() + std::chrono::microseconds{500};
  while (__atomic_load_n(stamp, __ATOMIC_ACQUIRE) != number) {
    if (std::chrono::steady_clock::now() > long_work) return wait(stream);
  }
}

void trap() {
  trapping_kernel<<<1, 1>>>();
  wait(nullptr);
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
