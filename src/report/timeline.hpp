#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "base/types.hpp"

namespace baleen {

// Counts alerts in bars of time, which widen as the span grows. Times may come in any order.
class Timeline {
 public:
  using Bar = std::array<u64, 3>;  // by severity: 1, 2 and all else

  void add(i64 seconds, u64 severity) {
    ++bars_[start_of(seconds)][severity == 1 || severity == 2 ? severity - 1 : 2];
    while ((bars_.rbegin()->first - bars_.begin()->first) / step_ >= most_bars) widen();
  }

  i64 step() const { return step_; }
  // By the second of their start. None is empty.
  const std::map<i64, Bar>& bars() const { return bars_; }

 private:
  static constexpr i64 most_bars = 120;

  i64 start_of(i64 seconds) const { return seconds - (seconds % step_ + step_) % step_; }

  // Each step is a multiple of the one before, so no bar is ever split.
  void widen() {
    constexpr std::array<i64, 12> steps{5, 10, 30, 60, 300, 600, 1800, 3600, 10800, 21600, 43200, 86400};
    step_ = step_ < steps.back() ? *std::ranges::upper_bound(steps, step_) : 2 * step_;
    std::map<i64, Bar> wider;
    for (const auto& [start, bar] : bars_) {
      for (size_t i = 0; i < bar.size(); ++i) wider[start_of(start)][i] += bar[i];
    }
    bars_ = std::move(wider);
  }

  i64 step_ = 1;
  std::map<i64, Bar> bars_;
};

}  // namespace baleen
