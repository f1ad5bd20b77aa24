#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/functional>
#include <string>

#include "exec/device_fault.hpp"
#include "exec/gpu.hpp"

namespace baleen::gpu {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw DeviceFault(std::string{"the GPU failed to sort or scan: "} + cudaGetErrorString(status));
}

template <class Operator>
u64 scan(Stream stream, Span<u32> values, void* scratch, size_t scratch_size) {
  check(cub::DeviceScan::InclusiveScan(scratch, scratch_size, values.data(), values.data(), Operator{}, values.size(),
                                       static_cast<cudaStream_t>(stream)));
  return scratch_size;
}

}  // namespace

u64 sort(Stream stream, Span<const u64> keys, u64* sorted, u32 low_bit, u32 high_bit, void* scratch, u64 scratch_size) {
  check(cub::DeviceRadixSort::SortKeys(scratch, scratch_size, keys.data(), sorted, keys.size(),
                                       static_cast<int>(low_bit), static_cast<int>(high_bit),
                                       static_cast<cudaStream_t>(stream)));
  return scratch_size;
}

u64 inclusive_sum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size) {
  return scan<cuda::std::plus<u32>>(stream, values, scratch, scratch_size);
}

u64 running_maximum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size) {
  return scan<cuda::maximum<u32>>(stream, values, scratch, scratch_size);
}

}  // namespace baleen::gpu
