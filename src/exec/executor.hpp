#pragma once

#include <chrono>
#include <map>
#include <string_view>
#include <vector>

#include "exec/gpu.hpp"
#include "exec/memory.hpp"
#include "exec/stage.hpp"

namespace baleen {

struct StageTime {
  std::chrono::duration<double> total{};
  u64 runs = 0;

  void operator+=(const StageTime& other) { *this = {total + other.total, runs + other.runs}; }
};
using StageTimes = std::map<std::string_view, StageTime>;

// Runs stages and copies in the order given: as kernels on a stream of its own, or as loops on the calling thread.
class Executor {
 public:
  // Profiling waits for each stage to end, so it costs the GPU its overlap.
  explicit Executor(Backend backend, bool profile = false);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  Backend backend() const { return backend_; }
  gpu::Stream stream() const { return stream_; }
  const StageTimes& times() const { return times_; }

  // How many cores its caller may keep busy, while other executors leave theirs idle.
  u32 cores() const { return cores_; }
  void set_cores(u32 cores) { cores_ = cores; }

  template <class Stage>
  void for_each(u32 items, const Stage& stage) {
    static_assert(std::is_trivially_copyable_v<Stage>);
    if (items == 0) return;
    timed(Stage::name, [&] {
      if constexpr (gpu::built) {
        if (backend_ == Backend::gpu) return gpu::launch(stream_, items, stage);
      }
      for (u32 item = 0; item < items; ++item) {
        if constexpr (WarmingStage<Stage>) {
          if (item + items_ahead < items) stage.warm(item + items_ahead);
        }
        if constexpr (TeamStage<Stage>) {
          stage(item, Team{});
        } else if constexpr (CrewStage<Stage>) {
          stage(item, Crew{});
        } else {
          stage(item);
        }
      }
    });
  }

  template <class Work>
  void timed(std::string_view name, const Work& work) {
    const auto start = profile_ ? idle_time() : std::chrono::steady_clock::time_point{};
    work();
    if (profile_) times_[name] += {idle_time() - start, 1};
  }

  // Either side may be host memory or the back end's.
  void copy(void* target, const void* source, u64 size);
  void fill(void* target, u8 byte, u64 size);
  void wait();

  template <class T>
  void zero(Span<T> items) {
    fill(items.data(), 0, u64{items.size()} * sizeof(T));
  }

  template <class T>
  T read(const T* source) {
    T value;
    static_assert(sizeof(T) <= mailbox_size);
    read(static_cast<void*>(&value), static_cast<const void*>(source), sizeof(T));
    return value;
  }

  template <class T>
  void download(Span<T> source, std::vector<std::remove_const_t<T>>& appended_to) {
    const size_t start = appended_to.size();
    timed("download", [&] {
      appended_to.resize(start + source.size());
      copy(appended_to.data() + start, source.data(), u64{source.size()} * sizeof(T));
      wait();
    });
  }

  Memory upload(Bytes bytes);

 private:
  static constexpr u32 mailbox_size = kib;
  static constexpr u32 items_ahead = 6;

  void read(void* target, const void* source, u32 size);
  std::chrono::steady_clock::time_point idle_time();

  Backend backend_;
  bool profile_;
  u32 cores_ = 1;
  gpu::Stream stream_ = nullptr;
  Memory mailbox_;  // pinned, which makes the small copies between stages quicker
  StageTimes times_;
};

}  // namespace baleen
