#include "exec/host_threads.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace baleen {
namespace {

// On a busy host a thread may wait milliseconds for a core. The caller waits only for the items, so a thread that
// starts after the last was taken finds nothing but this, and ends.
class SharedWork {
 public:
  SharedWork(size_t count, const std::function<void(size_t)>& work) : count_{count}, work_{work} {}

  bool has_items() const { return next_ < count_; }

  void take_items() {
    size_t taken = 0;
    for (size_t i = next_++; i < count_; i = next_++, ++taken) {
      try {
        work_(i);
      } catch (...) {
        const std::scoped_lock lock{mutex_};
        if (!failure_) failure_ = std::current_exception();
      }
    }
    const std::scoped_lock lock{mutex_};
    done_ += taken;
    all_done_.notify_one();
  }

  void await_items() {
    std::unique_lock lock{mutex_};
    all_done_.wait(lock, [&] { return done_ == count_; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  size_t count_;
  const std::function<void(size_t)>& work_;
  std::atomic<size_t> next_{0};
  std::mutex mutex_;
  std::condition_variable all_done_;
  size_t done_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

u32 usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_on_cores(size_t most, size_t count, const std::function<void(size_t)>& work) {
  const auto shared = std::make_shared<SharedWork>(count, work);
  try {
    most = lesser(most, count);
    for (size_t threads = most > 1 ? lesser<size_t>(most, usable_cores()) : 1; threads > 1 && shared->has_items();
         --threads)
      std::thread{&SharedWork::take_items, shared}.detach();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work
  }
  shared->take_items();
  shared->await_items();
}

void touch_pages(void* start, size_t size) {
  constexpr size_t page = 4 * kib;
  constexpr size_t part_size = 8 * mib;
  if (size < 4 * part_size) return;  // it is likely to be memory that was freed before
  // Large pages are also sooner read out of order, and sooner given back.
  const size_t lead = -reinterpret_cast<std::uintptr_t>(start) % page;
  madvise(static_cast<u8*>(start) + lead, (size - lead) / page * page, MADV_HUGEPAGE);
  run_on_all_cores(size / part_size, [&](size_t part) {
    for (size_t at = 0; at < part_size; at += page) static_cast<volatile u8*>(start)[part * part_size + at] = 0;
  });
}

}  // namespace baleen
