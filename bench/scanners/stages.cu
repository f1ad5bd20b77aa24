#include "base/error.hpp"
#include "exec/kernel.cuh"
#include "scanners/stages.hpp"

namespace baleen::bench {

u64 make_texture(Span<const u32> words) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = const_cast<u32*>(words.data());
  resource.res.linear.desc = cudaCreateChannelDesc<u32>();
  resource.res.linear.sizeInBytes = words.size() * sizeof(u32);
  const cudaTextureDesc reading{};
  cudaTextureObject_t texture = 0;
  if (const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &reading, nullptr); status != cudaSuccess)
    throw Error(std::string{"the GPU failed to make a texture: "} + cudaGetErrorString(status));
  return texture;
}

// A macro cannot take the commas of the full name.
template <u32 bits>
using Variant = ScanWithAutomaton<(bits & 4) != 0, (bits & 2) != 0, (bits & 1) != 0>;

}  // namespace baleen::bench

BALEEN_KERNEL(baleen::bench::ScanWithGrams);
BALEEN_KERNEL(baleen::bench::Variant<0>);
BALEEN_KERNEL(baleen::bench::Variant<1>);
BALEEN_KERNEL(baleen::bench::Variant<2>);
BALEEN_KERNEL(baleen::bench::Variant<3>);
BALEEN_KERNEL(baleen::bench::Variant<4>);
BALEEN_KERNEL(baleen::bench::Variant<5>);
BALEEN_KERNEL(baleen::bench::Variant<6>);
BALEEN_KERNEL(baleen::bench::Variant<7>);
