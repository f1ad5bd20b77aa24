#pragma once

#include <cstring>

#include "base/words.hpp"

namespace baleen {

// The threads that share one item: a whole warp, or one thread alone. All members make the same calls.
struct Team {
  u32 rank = 0;
  u32 size = 1;

  BALEEN_HD bool leads() const { return rank == 0; }

  // Also makes each member's writes visible to the others.
  BALEEN_HD void meet() const {
#ifdef __CUDA_ARCH__
    if (size > 1) __syncwarp();
#endif
  }

  template <class Word>
  BALEEN_HD Word from_member([[maybe_unused]] u32 member, Word value) const {
#ifdef __CUDA_ARCH__
    if (size > 1) return __shfl_sync(max_u32, value, member);
#endif
    return value;
  }

  BALEEN_HD u64 from_leader(u64 value) const { return from_member(0, value); }

  // A bit for each member.
  BALEEN_HD u32 votes(bool value) const {
#ifdef __CUDA_ARCH__
    if (size > 1) return __ballot_sync(max_u32, value);
#endif
    return value ? 1 : 0;
  }

  // The rank of the first member for which it holds, or else the team's size.
  BALEEN_HD u32 first_with(bool value) const { return lowest_bit(votes(value) | u64{1} << size); }

  // Of the values of this member and of those before it.
  BALEEN_HD u32 running_sum(u32 value) const {
    for (u32 step = 1; step < size; step *= 2) {
      const u32 earlier = from_member(rank - lesser(rank, step), value);
      if (rank >= step) value += earlier;
    }
    return value;
  }

  BALEEN_HD u32 sum(u32 value) const { return from_member(size - 1, running_sum(value)); }

  // The leader makes the call, and all get the pointer that it gives.
  template <class Call>
  BALEEN_HD auto once(const Call& call) const {
    using Pointer = decltype(call());
    const Pointer own = leads() ? call() : nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a warp shares values, not pointers
    return reinterpret_cast<Pointer>(from_leader(reinterpret_cast<std::uintptr_t>(own)));
  }

  BALEEN_HD u32 least(u32 value) const {
#ifdef __CUDA_ARCH__
    for (u32 step = size / 2; step > 0; step /= 2) value = lesser(value, __shfl_xor_sync(max_u32, value, step));
#endif
    return value;
  }

  BALEEN_HD bool any(bool value) const {
#ifdef __CUDA_ARCH__
    if (size > 1) return __any_sync(max_u32, value) != 0;
#endif
    return value;
  }

  // Shares out [begin, end) in runs of `run`. search(from, to) gives the first position in a run that is wanted, or
  // max_u32, and so does this for the whole range.
  template <class Search>
  BALEEN_HD u32 find_first(u32 begin, u32 end, u32 run, const Search& search) const {
    if (size == 1) return begin < end ? search(begin, end) : max_u32;
    for (u32 round = begin; round < end; round += size * run) {
      const u32 from = round + rank * run;
      const u32 found = from < end ? search(from, lesser(from + run, end)) : max_u32;
      if (any(found != max_u32)) return least(found);
    }
    return max_u32;
  }

  // The ranges do not overlap.
  BALEEN_HD void copy(u8* target, Bytes source) const {
#ifdef __CUDA_ARCH__
    source.size() <= 2 * sizeof(u64) ? copy_few(*this, target, source) : copy_by_words(*this, target, source);
#else
    if (!source.empty()) std::memcpy(target, source.data(), source.size());
#endif
  }

#ifdef __CUDACC__
 private:
  // Each of these loads several pieces before it stores one, since a load may not pass a store.
  __device__ static void copy_few(Team team, u8* target, Bytes source) {
    constexpr u32 in_flight = 8;
    for (u32 at = team.rank; at < source.size(); at += in_flight * team.size) {
      u8 loaded[in_flight];
      for (u32 i = 0; i < in_flight; ++i)
        loaded[i] = at + i * team.size < source.size() ? source[at + i * team.size] : 0;
      for (u32 i = 0; i < in_flight; ++i) {
        if (at + i * team.size < source.size()) target[at + i * team.size] = loaded[i];
      }
    }
  }

  __device__ BALEEN_OUTLINE static void copy_by_words(Team team, u8* target, Bytes source) {
    constexpr u32 in_flight = 4;
    const u32 head = -reinterpret_cast<std::uintptr_t>(target) % 8;
    const AlignedWords words{source.from(head)};
    const u32 count = (source.size() - head) / 8;
    const u32 shift = 8 * words.skew();
    for (u32 at = team.rank; at < count; at += in_flight * team.size) {
      u64 loaded[in_flight];
      for (u32 i = 0; i < in_flight; ++i) {
        const u32 index = lesser(at + i * team.size, count - 1);
        loaded[i] = words[index] >> shift | words[index + (shift == 0 ? 0 : 1)] << 1 << (63 - shift);
      }
      for (u32 i = 0; i < in_flight; ++i) {
        if (at + i * team.size < count) reinterpret_cast<u64*>(target + head)[at + i * team.size] = loaded[i];
      }
    }
    copy_few(team, target, source.first(head));
    copy_few(team, target + head + 8 * count, source.from(head + 8 * count));
  }
#endif
};

}  // namespace baleen
