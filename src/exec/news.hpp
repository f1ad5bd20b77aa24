#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/types.hpp"

namespace baleen {

// A condition variable whose waiters can stay awake for a while, since waking a core takes as long as a GPU's stage.
class News {
 public:
  using Time = std::chrono::microseconds;

  explicit News(Time awake_for = {}) : awake_for_{awake_for} {}

  Time awake_for() const { return awake_for_; }
  void stay_awake_for(Time time) { awake_for_ = time; }

  // Under the waiters' lock, or one that is about to sleep could miss it.
  void tell() {
    ++count_;
    sleepers_.notify_all();
  }

  // It may return without news.
  void await(std::unique_lock<std::mutex>& lock, Time longest = std::chrono::hours{1}) {
    const u64 known = count_;
    if (awake_for_ > Time{}) {
      const auto until = std::chrono::steady_clock::now() + std::min(awake_for_, longest);
      lock.unlock();
      while (count_ == known && std::chrono::steady_clock::now() < until) std::this_thread::yield();
      lock.lock();
    }
    if (count_ == known && longest > awake_for_) sleepers_.wait_for(lock, longest - awake_for_);
  }

 private:
  Time awake_for_;
  std::atomic<u64> count_ = 0;
  std::condition_variable sleepers_;
};

}  // namespace baleen
