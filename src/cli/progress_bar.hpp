#pragma once

#include <chrono>

#include "engine/engine.hpp"

namespace baleen {

// One line on standard error, if that is a terminal. It is wiped when the bar goes.
class ProgressBar {
 public:
  ProgressBar(const CaptureList& captures, bool may_show);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const RunResult& so_far, u64 alerts);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_on_;
  bool is_shown_ = false;
  u64 stored_size_ = 0;  // 0 if a pipe hides it
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace baleen
