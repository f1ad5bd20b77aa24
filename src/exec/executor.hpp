#pragma once

#include <chrono>
#include <map>
#include <string_view>
#include <vector>

#include "exec/host_threads.hpp"
#include "exec/loop.hpp"
#include "exec/mailbox.hpp"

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
  bool profiles() const { return profile_; }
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
        if (backend_ == Backend::gpu) return gpu::launch(stream_for_work(), items, stage);
      }
      run_loop(items, stage);
    });
  }

  // For stages of which neither reads what the other writes. A GPU runs them at once, so only the longer chain counts.
  template <class First, class Second>
  void side_by_side(u32 first_items, const First& first, u32 second_items, const Second& second) {
    if constexpr (gpu::built) {
      if (backend_ == Backend::gpu && !profile_ && first_items != 0 && second_items != 0) {
        fork();
        gpu::launch(stream_for_work(), first_items, first);
        gpu::launch(side_stream_, second_items, second);
        return join();
      }
    }
    for_each(first_items, first);
    for_each(second_items, second);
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
    read(static_cast<void*>(&value), static_cast<const void*>(source), sizeof(T));
    return value;
  }

  template <class T>
  void download(Span<T> source, std::vector<std::remove_const_t<T>>& appended_to) {
    const size_t start = appended_to.size();
    timed("download", [&] {
      reserve_pages(appended_to, start + source.size());
      appended_to.resize(start + source.size());
      read(appended_to.data() + start, source.data(), u64{source.size()} * sizeof(T));
    });
  }

  Memory upload(Bytes bytes);

 protected:
  // The side stream starts from where the other is, and the other goes on when the side stream is done.
  void fork();
  void join();
  gpu::Stream stream_for_work() {
    mailbox_.outdate();
    return stream_;
  }
  // Only this executor's work may change them.
  void expect_reads(Bytes counters) { mailbox_.watch(counters); }

 private:
  void read(void* target, const void* source, u64 size);
  std::chrono::steady_clock::time_point idle_time();

  Backend backend_;
  bool profile_;
  u32 cores_ = 1;
  gpu::Stream stream_ = nullptr;
  gpu::Stream side_stream_ = nullptr;  // made when it is first needed, since a card has few queues for streams to share
  gpu::Mark mark_ = nullptr;
  Mailbox mailbox_;
  StageTimes times_;
};

}  // namespace baleen
