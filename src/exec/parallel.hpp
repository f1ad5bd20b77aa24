#pragma once

#include "base/counters.hpp"
#include "base/team.hpp"

// What the items of one stage use to work together. On the CPU a stage is a loop on one thread, so these are plain.
namespace baleen {

#ifdef __CUDA_ARCH__
// The GPU does about one atomic a nanosecond on one address, so the threads of a warp that meet at one share it.
struct SharedAddition {
  u32 peers;
  u64 before_mine;
  u64 total;

  __device__ SharedAddition(u64* target, u64 amount)
      : peers{__match_any_sync(__activemask(), reinterpret_cast<u64>(target))} {
    const u32 lane = threadIdx.x % 32;
    before_mine = amount * __popc(peers & ((1U << lane) - 1));
    total = amount * __popc(peers);
    if (peers == max_u32) {
      u64 sum = amount;
      for (u32 step = 1; step < 32; step *= 2) {
        const u64 earlier = __shfl_up_sync(peers, sum, step);
        if (lane >= step) sum += earlier;
      }
      before_mine = sum - amount;
      total = __shfl_sync(peers, sum, 31);
    } else if (__match_any_sync(peers, amount) != peers) {
      before_mine = total = 0;
      for (u32 rest = peers; rest != 0; rest &= rest - 1) {
        const u32 peer = __ffs(rest) - 1;
        if (peer == lane) before_mine = total;
        total += __shfl_sync(peers, amount, peer);
      }
    }
  }

  __device__ u32 leader() const { return __ffs(peers) - 1; }
  __device__ bool is_mine() const { return threadIdx.x % 32 == leader(); }
};
#endif

BALEEN_HD BALEEN_OUTLINE inline u64 fetch_add(u64* target, u64 amount) {
#ifdef __CUDA_ARCH__
  const SharedAddition addition{target, amount};
  const u64 start = addition.is_mine() ? atomicAdd(reinterpret_cast<unsigned long long*>(target), addition.total) : 0;
  return __shfl_sync(addition.peers, start, addition.leader()) + addition.before_mine;
#else
  const u64 before = *target;
  *target += amount;
  return before;
#endif
}

// A GPU's thread goes on at once, where for the old value it would wait a microsecond.
BALEEN_HD BALEEN_OUTLINE inline void add_to(u64* target, u64 amount) {
#ifdef __CUDA_ARCH__
  const SharedAddition addition{target, amount};
  if (addition.is_mine())
    asm volatile("red.global.add.u64 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(target)), "l"(addition.total)
                 : "memory");
#else
  *target += amount;
#endif
}

BALEEN_HD inline u32 fetch_increment(u32* target) {
#ifdef __CUDA_ARCH__
  return atomicAdd(target, 1);
#else
  return (*target)++;
#endif
}

BALEEN_HD inline void fetch_max(u64* target, u64 value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(target), value);
#else
  *target = greater(*target, value);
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

// For a word that other lanes read meanwhile. Whoever loads it also sees what was written before it.
template <class Word>
BALEEN_HD void publish(Word* target, Word value) {
#ifdef __CUDA_ARCH__
  __threadfence_system();
  *static_cast<volatile Word*>(target) = value;
#else
  __atomic_store_n(target, value, __ATOMIC_RELEASE);
#endif
}

template <class Word>
BALEEN_HD Word load_published(const Word* source) {
#ifdef __CUDA_ARCH__
  u64 word = 0;
  if constexpr (sizeof(Word) == sizeof(u64)) {
    asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(word) : "l"(source) : "memory");
  } else {
    asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=l"(word) : "l"(source) : "memory");
  }
  return static_cast<Word>(word);
#else
  return __atomic_load_n(source, __ATOMIC_ACQUIRE);
#endif
}

// Writes an object in the widest pieces there are. Field by field, each of a GPU's threads would pay for each field.
template <class T>
BALEEN_HD void store_whole(T* target, const T& value) {
  static_assert(alignof(T) == 16);
#ifdef __CUDA_ARCH__
  BALEEN_UNROLL
  for (u32 i = 0; i < sizeof(T) / 16; ++i) {
    uint4 piece;
    memcpy(&piece, reinterpret_cast<const u8*>(&value) + 16 * i, 16);
    reinterpret_cast<uint4*>(target)[i] = piece;
  }
#else
  *target = value;
#endif
}

// Asks for an object that a serial walk will soon read.
template <class T>
BALEEN_HD void prefetch(const T& object) {
  const auto* bytes = reinterpret_cast<const u8*>(&object);
#ifdef __CUDA_ARCH__
  for (u32 at = 0; at < sizeof(T); at += 32) asm volatile("prefetch.L1 [%0];" : : "l"(bytes + at));
#else
  for (u32 at = 0; at < sizeof(T); at += 64) __builtin_prefetch(bytes + at);
#endif
}

// The start of a text, after which the processor fetches ahead by itself.
inline void prefetch_start(Bytes text) {
  for (u32 at = 0; at < lesser(text.size(), 512U); at += 64) __builtin_prefetch(text.data() + at);
}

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
    static_assert(alignof(T) <= 16);
    const u64 size = round_up<u64>(u64{count} * sizeof(T), 16);
    if (size == 0) return reinterpret_cast<T*>(top);
    const u64 end = fetch_add(used, size) + size;
    return end <= capacity ? reinterpret_cast<T*>(top - end) : nullptr;
  }
};

struct Tally {
  u64* values = nullptr;

  BALEEN_HD void add(Counter counter, u64 amount = 1) const {
    if (amount != 0 && values != nullptr) add_to(values + static_cast<u32>(counter), amount);
  }

  // For code that all members of a team run alike.
  BALEEN_HD Tally once_for(Team team) const { return team.leads() ? *this : Tally{}; }
};

}  // namespace baleen
