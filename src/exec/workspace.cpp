#include "exec/workspace.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace baleen {
namespace {

constexpr u64 alignment = 256;

// Least significant digit first. Gives whichever of the two arrays holds the result.
Span<u64> radix_sort(Span<u64> keys, Span<u64> spare, u32 low_bit, u32 high_bit) {
  constexpr u32 digit_bits = 8;
  for (u32 shift = low_bit; shift < high_bit; shift += digit_bits) {
    const u64 mask = (u64{1} << lesser(digit_bits, high_bit - shift)) - 1;
    std::array<u32, 1 << digit_bits> starts{};
    for (const u64 key : keys) ++starts[key >> shift & mask];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const u64 key : keys) spare[starts[key >> shift & mask]++] = key;
    std::swap(keys, spare);
  }
  return keys;
}

}  // namespace

Workspace::Workspace(Backend backend, u64 arena_size, bool profile)
    : Executor{backend, profile},
      arena_{backend, round_up(arena_size, alignment)},
      start_{arena_.data()},
      size_{arena_.size()} {
  reset();
}

void Workspace::borrow_from(Workspace& lender) {
  size_ = lender.free_size() / 3 / alignment * alignment;
  start_ = lender.take(size_);
  lender.wait();
  reset();
  tally_ = lender.tally_;
}

void Workspace::warm_up() {
  if (backend() != Backend::gpu) return;
  fork();
  join();
  std::vector<u8> pageable;
  download(allocate<u8>(2 * Mailbox::largest_letter), pageable);
  reset();
}

void Workspace::reset() {
  bottom_ = 0;
  top_ = size_;
  zeros_ = allocate<u8>(lesser<u64>(Mailbox::most_watched, size_ / 16 / alignment * alignment));
  zero(zeros_);
  tally_ = {allocate_zeroed<u64>(counter_count).data()};
}

u8* Workspace::take(u64 size) {
  if (round_up(size, alignment) > free_size()) throw WorkspaceFull{};
  return start_ + std::exchange(bottom_, bottom_ + round_up(size, alignment));
}

u8* Workspace::take_zeroed(u64 size) {
  // An array of middling size would crowd the counters out.
  const u64 lines = round_up<u64>(size, 32);
  if (lines <= lesser(zeros_.size(), kib)) {
    u8* start = std::exchange(zeros_, zeros_.from(static_cast<u32>(lines))).data();
    expect_reads({start_, static_cast<u32>(zeros_.data() - start_)});
    return start;
  }
  u8* start = take(size);
  fill(start, 0, size);
  return start;
}

void Workspace::shorten(const void* old_end, const void* new_end) {
  const auto aligned_offset = [&](const void* end) {
    return round_up(static_cast<u64>(static_cast<const u8*>(end) - start_), alignment);
  };
  if (aligned_offset(old_end) == bottom_) bottom_ = aligned_offset(new_end);
}

Heap Workspace::open_heap() {
  u64* used = allocate_zeroed<u64>(1).data();
  const Heap heap{start_ + top_, free_size() / 2 / alignment * alignment, used};
  top_ -= heap.capacity;
  return heap;
}

void Workspace::close(const Heap& heap) {
  const u64 used = read(heap.used);
  if (used > heap.capacity) throw WorkspaceFull{};
  top_ += heap.capacity - round_up(used, alignment);
}

Span<u64> Workspace::sort(Span<u64> keys, u32 low_bit, u32 high_bit) {
  if (keys.size() < 2 || low_bit >= high_bit) return keys;
  Span<u64> sorted = allocate<u64>(keys.size());
  timed("sort", [&] {
    if constexpr (gpu::built) {
      if (backend() == Backend::gpu && keys.size() > gpu::short_sort_tile && keys.size() <= gpu::longest_short_sort) {
        sorted =
            gpu::short_sort(stream_for_work(), keys, sorted, low_bit, high_bit, allocate<u32>(gpu::short_sort_scratch));
        return;
      }
      if (backend() == Backend::gpu) {
        const u64 size = gpu::sort(stream_for_work(), keys, sorted.data(), low_bit, high_bit, nullptr, 0);
        gpu::sort(stream_for_work(), keys, sorted.data(), low_bit, high_bit, take(size), size);
        return;
      }
    }
    sorted = radix_sort(keys, sorted, low_bit, high_bit);
  });
  return sorted;
}

void Workspace::inclusive_sum(Span<u32> values) {
  if constexpr (gpu::built) {
    if (backend() == Backend::gpu) {
      const u64 size = gpu::inclusive_sum(stream_for_work(), values, nullptr, 0);
      gpu::inclusive_sum(stream_for_work(), values, take(size), size);
      return;
    }
  }
  std::inclusive_scan(values.begin(), values.end(), values.begin());
}

void Workspace::running_maximum(Span<u32> values) {
  if constexpr (gpu::built) {
    if (backend() == Backend::gpu) {
      const u64 size = gpu::running_maximum(stream_for_work(), values, nullptr, 0);
      gpu::running_maximum(stream_for_work(), values, take(size), size);
      return;
    }
  }
  std::inclusive_scan(values.begin(), values.end(), values.begin(), greater<u32>);
}

}  // namespace baleen
