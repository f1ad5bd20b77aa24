#pragma once

#include "exec/gpu.hpp"
#include "exec/memory.hpp"

namespace baleen {

// Brings a few bytes from a GPU, once all before them on a stream is done. A kernel posts them, since a copy engine
// takes longer to start, and may be busy with another stream's frames.
class Mailbox {
 public:
  static constexpr u32 largest_letter = 16 * kib;
  static constexpr u32 most_watched = 4 * kib;

  Mailbox() = default;
  explicit Mailbox(gpu::Stream stream);

  // These bytes come along with every letter, so that reading several of them in a row costs one wait.
  void watch(Bytes on_card);
  // To be called whenever the stream is given work.
  void outdate() { is_current_ = false; }

  // The copy lasts until the next call.
  const u8* fetch(Bytes on_card);

 private:
  struct Slots {
    u8 watched[most_watched];
    u8 letter[largest_letter];
    u32 stamp;
  };

  gpu::Stream stream_ = nullptr;
  Memory slots_;
  Bytes watched_;
  u32 letters_ = 0;
  bool is_current_ = false;
};

}  // namespace baleen
