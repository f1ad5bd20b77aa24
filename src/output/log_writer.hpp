#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "base/types.hpp"
#include "output/log_file.hpp"

namespace baleen {

// Writes texts in order on a thread of its own, so that the next batch is settled and formatted meanwhile. One serves
// all logs, since two of them may be the same pipe. Once a write has failed, every call throws its Error.
class LogWriter {
 public:
  // Gives the text of a part, which has to last until the next call for the same thread.
  using Format = std::function<std::string_view(size_t thread, size_t part)>;

  LogWriter();
  ~LogWriter();
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;

  // Formats the parts on up to `threads` threads, and returns when all are queued. The file has to outlast this object.
  void add(LogFile& file, size_t parts, size_t threads, const Format& format);
  // Returns when all is written.
  void flush();

 private:
  // These bound the text in memory, so a slow reader still holds the run up. So many parts may always wait, and more
  // within the other two, which keep the thread writing while the events of a flood's next batch are sorted.
  static constexpr u64 always_queued = 32;
  static constexpr u64 most_queued = 320;
  static constexpr u64 most_queued_bytes = 192 * mib;

  struct Text {
    LogFile* file;
    std::string lines;
  };

  void queue(u64 number, LogFile& file, std::string_view lines);
  void write_queued();
  void fail();

  std::mutex mutex_;
  std::condition_variable queued_;
  std::condition_variable progressed_;
  std::map<u64, Text> texts_;
  std::vector<std::string> spare_;  // fresh pages cost more than the write itself
  u64 added_ = 0;
  u64 written_ = 0;
  u64 queued_bytes_ = 0;
  bool is_closing_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace baleen
