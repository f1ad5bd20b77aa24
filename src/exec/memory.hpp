#pragma once

#include <functional>
#include <memory>

#include "base/span.hpp"

namespace baleen {

enum class Backend : u8 { cpu, gpu };

// The GPU to which the calling thread's new memory and executors belong, and on which its stages run. The CPU has only
// card 0, whatever is selected.
void select_card(Backend backend, u32 card);
u32 selected_card(Backend backend);

// A block that never grows, and starts as zeros. On the CPU a page costs nothing until it is touched.
class Memory {
 public:
  Memory() = default;
  Memory(Backend backend, u64 size);

  // Host memory that the GPU reads at the link's full rate.
  static Memory pinned(u64 size);
  // Makes pages that are there already into such memory, for as long as this lasts. Stages can then read them too.
  static Memory pin(Span<u8> pages);

  u8* data() const { return block_.get(); }
  u64 size() const { return size_; }

 private:
  std::unique_ptr<u8, std::function<void(u8*)>> block_;
  u64 size_ = 0;
};

template <class T>
class Buffer {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  Buffer(Backend backend, u32 count) : memory_{backend, u64{count} * sizeof(T)}, count_{count} {}

  Span<T> span() const { return {reinterpret_cast<T*>(memory_.data()), count_}; }

 private:
  Memory memory_;
  u32 count_;
};

}  // namespace baleen
