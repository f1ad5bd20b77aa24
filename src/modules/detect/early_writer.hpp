#pragma once

#include <future>
#include <vector>

#include "modules/detect/log_entry.hpp"

namespace baleen {

// Takes the start of a flood to the logs, on another thread, while the rest is still being judged. The parts are as
// large as the logs' pace makes them, since each costs the start of a thread on every core.
class EarlyWriter {
 public:
  // It uses `spare` for as long as it lasts.
  EarlyWriter(LogSink& sink, std::vector<LogEntry>& spare) : sink_{sink}, part_{spare} {}

  // Empties `entries` if they are enough. Throws what the sink threw for the part before.
  void offer(std::vector<LogEntry>& entries) {
    if (entries.size() < wanted_) return;
    if (entries.size() < largest_part && is_busy()) {
      wanted_ = entries.size() + smallest_part / 8;
      return;
    }
    finish();
    part_.swap(entries);
    entries.clear();
    wanted_ = smallest_part;
    written_ = std::async(std::launch::async, [this] { sink_.write(part_); });
  }

  void finish() {
    if (written_.valid()) written_.get();
  }

 private:
  static constexpr size_t smallest_part = 32 * kib;
  static constexpr size_t largest_part = 128 * kib;

  bool is_busy() const {
    return written_.valid() && written_.wait_for(std::chrono::seconds{0}) != std::future_status::ready;
  }

  LogSink& sink_;
  std::vector<LogEntry>& part_;
  size_t wanted_ = smallest_part;
  std::future<void> written_;
};

}  // namespace baleen
