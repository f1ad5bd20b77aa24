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

// At least 1: the error says why there is no card.
u32 device_count();
// Starts CUDA on a card, and selects it. The error says why it cannot be used.
Device open_device(u32 card);
// Lets the selected card copy straight from another, where the machine allows it. Otherwise copies pass the host.
void reach_peer(u32 card);

// Streams and memory that a thread makes, and the kernels that it launches, belong to the card that it has selected.
void select_device(u32 card);
u32 selected_device();

Stream create_stream();
void destroy_stream(Stream stream) noexcept;
void wait(Stream stream);

// A place in a stream's work, for which another stream can wait.
using Mark = void*;
Mark create_mark();
void destroy_mark(Mark mark) noexcept;
void set_mark(Stream stream, Mark mark);
void await_mark(Stream stream, Mark mark);

void* allocate(u64 size);
void release(void* memory) noexcept;
void* allocate_pinned(u64 size);
void release_pinned(void* memory) noexcept;
void pin(void* memory, u64 size);
void unpin(void* memory) noexcept;

void copy(Stream stream, void* target, const void* source, u64 size);
void fill(Stream stream, void* target, u8 byte, u64 size);

struct Delivery {
  Bytes on_card;
  u8* pinned;  // aligned for words
};
// A kernel makes both deliveries, and then sets the pinned stamp to a number that it did not hold. This waits for that.
void post(Stream stream, Delivery first, Delivery second, u32* stamp, u32 number);

// With null scratch, these only give the size of the scratch that they need.
u64 sort(Stream stream, Span<const u64> keys, u64* sorted, u32 low_bit, u32 high_bit, void* scratch, u64 scratch_size);
u64 inclusive_sum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size);
u64 running_maximum(Stream stream, Span<u32> values, void* scratch, u64 scratch_size);

// It takes two launches for each digit where `sort` takes four or more, and those are all that counts with few keys.
// One tile `sort` does in one launch. Gives whichever of the two arrays holds the result.
constexpr u32 short_sort_tile = 2 * kib;
constexpr u32 longest_short_sort = 64 * short_sort_tile;
constexpr u32 short_sort_scratch = 16 * kib;
Span<u64> short_sort(Stream stream, Span<u64> keys, Span<u64> spare, u32 low_bit, u32 high_bit, Span<u32> scratch);

// A .cu file instantiates this for each stage, with BALEEN_KERNEL from exec/kernel.cuh.
template <class Stage>
void launch(Stream stream, u32 items, const Stage& stage);

// Which kernel gets the places that come free while several streams have one. A lane's brief kernels would otherwise
// each wait for the whole of another lane's scan.
enum class Urgency : u8 { bulk, chain, brief };
int priority_of(Urgency urgency);

// How many threads the card can hold at once.
u32 resident_threads();
// It takes the status, since a loaded module launches through a runtime of its own, whose errors this one never sees.
void check_launch(int status);

}  // namespace baleen::gpu
