#pragma once

#include <exception>
#include <utility>

#include "exec/executor.hpp"

namespace baleen {

// The work at hand does not fit. Whoever catches this splits the work and tries again.
struct WorkspaceFull : std::exception {
  const char* what() const noexcept override { return "the memory for one batch is too small"; }
};

// An executor with an arena for what lives only as long as one piece of work. Anything here may throw WorkspaceFull.
class Workspace : public Executor {
 public:
  Workspace(Backend backend, u64 arena_size, bool profile = false);
  // It has no room until it borrows some.
  explicit Workspace(Backend backend) : Executor{backend} {}

  // For work beside the lender's, on another thread: it takes a third of what is free there until that is reset, and
  // adds to the same tally. All that the lender was given to do is done first.
  void borrow_from(Workspace& lender);

  // Has CUDA set up what it would otherwise leave until the first batch, which takes milliseconds.
  void warm_up();

  // Frees the whole arena and zeroes the tally.
  void reset();

  Tally tally() const { return tally_; }
  Counts read_tally() { return read(reinterpret_cast<const Counts*>(tally_.values)); }

  // What the stages of this work count is thrown away. If it throws, so is all else until the next reset.
  template <class Work>
  void uncounted(const Work& work) {
    const Tally counting = std::exchange(tally_, {});
    work();
    tally_ = counting;
  }

  template <class T>
  Span<T> allocate(u32 count) {
    return {reinterpret_cast<T*>(take(u64{count} * sizeof(T))), count};
  }

  template <class T>
  Span<T> allocate_zeroed(u32 count) {
    return {reinterpret_cast<T*>(take_zeroed(u64{count} * sizeof(T))), count};
  }

  // A list with no capacity given, and a heap, each borrow half of what is free; closing returns what they left.
  template <class T>
  List<T> open_list(u32 capacity) {
    u64* count = allocate_zeroed<u64>(1).data();
    return {allocate<T>(capacity), count};
  }
  template <class T>
  List<T> open_list() {
    return open_list<T>(static_cast<u32>(lesser<u64>(free_size() / 2 / sizeof(T), max_u32 / 2)));
  }
  Heap open_heap();

  template <class T>
  Span<T> close(const List<T>& list) {
    const u64 count = read(list.count);
    if (count > list.room.size()) throw WorkspaceFull{};
    const Span<T> items = list.room.first(static_cast<u32>(count));
    shorten(list.room.end(), items.end());
    return items;
  }
  void close(const Heap& heap);

  // Stable, by the bits from low_bit up to but not including high_bit. The input is lost.
  Span<u64> sort(Span<u64> keys, u32 low_bit, u32 high_bit);
  void inclusive_sum(Span<u32> values);
  void running_maximum(Span<u32> values);

 private:
  u64 free_size() const { return top_ - bottom_; }
  u8* take(u64 size);
  u8* take_zeroed(u64 size);
  void shorten(const void* old_end, const void* new_end);

  Memory arena_;
  u8* start_ = nullptr;  // of that, or of what was borrowed
  u64 size_ = 0;
  u64 bottom_ = 0;  // lists and arrays grow up from here, heaps down from top_
  u64 top_ = 0;
  Span<u8> zeros_;  // for counters, which would each cost a launch to clear
  Tally tally_;
};

}  // namespace baleen
