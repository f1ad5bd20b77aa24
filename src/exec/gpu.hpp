#pragma once

#include <string>

#include "base/span.hpp"

// The CUDA runtime as the rest of the program sees it. Failures throw Error. Only a CUDA build defines these.
namespace baleen::gpu {

constexpr bool built = BALEEN_CUDA;

using Stream = void*;

struct Device {
  std::string name;
  u64 free_memory = 0;
};

// Starts CUDA on the first card. The error says why there is none to use.
Device open_device();

Stream create_stream();
void destroy_stream(Stream stream) noexcept;
void wait(Stream stream);

void* allocate(u64 size);
void release(void* memory) noexcept;
void* allocate_pinned(u64 size);
void release_pinned(void* memory) noexcept;

void copy(Stream stream, void* target, const void* source, u64 size);
void fill(Stream stream, void* target, u8 byte, u64 size);

// With null scratch, these only give the size of the scratch that they need.
u64 sort(Stream stream, Span<const u64> keys, u64* sorted, u32 low_bit, u32 high_bit, void* scratch, u64 scratch_size);
u64 inclusive_sum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size);
u64 running_maximum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size);

// A .cu file instantiates this for each stage, with BALEEN_KERNEL from exec/kernel.cuh.
template <class Stage>
void launch(Stream stream, u32 items, const Stage& stage);

// How many threads the card can hold at once.
u32 resident_threads();
void check_launch();

}  // namespace baleen::gpu
