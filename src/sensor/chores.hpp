#pragma once

#include <future>
#include <mutex>
#include <vector>

#include "base/error.hpp"

namespace baleen {

// Work that other threads leave for the reporting thread, which owns the logs and the modules' state on the host.
class Chores {
 public:
  // Waits for it, and throws what it threw.
  void have_done(std::function<void()> work) {
    std::future<void> done;
    {
      const std::scoped_lock lock{mutex_};
      if (is_closed_) throw Error("the sensor is shutting down");
      done = waiting_.emplace_back(std::move(work)).get_future();
    }
    done.get();
  }

  void do_all(bool for_the_last_time = false) {
    std::unique_lock lock{mutex_};
    is_closed_ = for_the_last_time;
    auto due = std::exchange(waiting_, {});
    lock.unlock();
    for (auto& chore : due) chore();
  }

 private:
  std::mutex mutex_;
  std::vector<std::packaged_task<void()>> waiting_;
  bool is_closed_ = false;
};

}  // namespace baleen
