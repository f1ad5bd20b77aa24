#pragma once

#include <chrono>
#include <string_view>

namespace baleen {

// For a fault that a sensor outlasts, and that each batch may meet again. It is told once a minute.
class RareWarning {
 public:
  using Warn = void (*)(std::string_view);

  explicit RareWarning(Warn warn) : warn_{warn} {}

  // Without a way to warn, the fault has to end the run.
  bool is_possible() const { return warn_ != nullptr; }

  void give(std::string_view text) {
    const auto now = std::chrono::steady_clock::now();
    if (now < silent_until_) return;
    silent_until_ = now + std::chrono::minutes{1};
    warn_(text);
  }

 private:
  Warn warn_;
  std::chrono::steady_clock::time_point silent_until_;
};

}  // namespace baleen
