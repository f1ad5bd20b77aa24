#pragma once

#include <cstring>

#include "base/counters.hpp"
#include "base/span.hpp"

// What the items of one stage use to work together. On the CPU a stage is a loop on one thread, so these are plain.
namespace baleen {

BALEEN_HD inline u64 fetch_add(u64* target, u64 amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(target), amount);
#else
  const u64 before = *target;
  *target += amount;
  return before;
#endif
}

BALEEN_HD inline void fetch_or(u32* target, u32 bits) {
#ifdef __CUDA_ARCH__
  atomicOr(target, bits);
#else
  *target |= bits;
#endif
}

// Gives the value that was there.
BALEEN_HD inline u32 compare_and_swap(u32* target, u32 expected, u32 desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(target, expected, desired);
#else
  const u32 before = *target;
  if (before == expected) *target = desired;
  return before;
#endif
}

// The threads that share one item: a warp, or a CPU thread alone.
struct Team {
  u32 rank = 0;
  u32 size = 1;

  BALEEN_HD bool leads() const { return rank == 0; }

  // Also makes each member's writes visible to the others.
  BALEEN_HD void meet() const {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
  }

  BALEEN_HD u64 from_leader(u64 value) const {
#ifdef __CUDA_ARCH__
    return __shfl_sync(max_u32, value, 0);
#else
    return value;
#endif
  }

  // The ranges do not overlap.
  BALEEN_HD void copy(u8* __restrict__ target, Bytes source) const {
#ifdef __CUDA_ARCH__
    constexpr u32 loads_in_flight = 8;
    const u8* __restrict__ bytes = source.data();
    for (u32 at = rank; at < source.size(); at += loads_in_flight * size) {
      u8 loaded[loads_in_flight];
      for (u32 i = 0; i < loads_in_flight; ++i) loaded[i] = at + i * size < source.size() ? bytes[at + i * size] : 0;
      for (u32 i = 0; i < loads_in_flight; ++i) {
        if (at + i * size < source.size()) target[at + i * size] = loaded[i];
      }
    }
#else
    if (!source.empty()) std::memcpy(target, source.data(), source.size());
#endif
  }
};

// Items add to a list in any order, but what one item adds keeps its order. The arena that lent it notices overflow.
template <class T>
struct List {
  Span<T> room;
  u64* count = nullptr;

  BALEEN_HD T* reserve(u32 items) const {
    const u64 at = fetch_add(count, items);
    return at + items <= room.size() ? room.data() + at : nullptr;
  }
  BALEEN_HD void push(const T& item) const {
    if (T* slot = reserve(1)) *slot = item;
  }
};

// Uninitialised memory for the items of a stage. An item that is refused gives up; the arena then reports overflow.
struct Heap {
  u8* top = nullptr;
  u64 capacity = 0;
  u64* used = nullptr;

  template <class T>
  BALEEN_HD T* allocate(u32 count) const {
    static_assert(alignof(T) <= 8);
    const u64 size = round_up<u64>(u64{count} * sizeof(T), 8);
    if (size == 0) return reinterpret_cast<T*>(top);
    const u64 end = fetch_add(used, size) + size;
    return end <= capacity ? reinterpret_cast<T*>(top - end) : nullptr;
  }
};

struct Tally {
  u64* values = nullptr;

  BALEEN_HD void add(Counter counter, u64 amount = 1) const {
    if (amount != 0) fetch_add(values + static_cast<u32>(counter), amount);
  }
};

}  // namespace baleen
