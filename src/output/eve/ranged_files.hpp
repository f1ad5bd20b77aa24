#pragma once

#include <map>
#include <span>

#include "modules/detect/log_entry.hpp"
#include "output/eve/http_exchange.hpp"

namespace baleen::eve {

// Follows the files that are fetched in ranges, over any number of flows, so it must see all entries in order.
class RangedFiles {
 public:
  // Sets `completes_file` in each entry whose range was the last that its file lacked.
  void mark(std::span<LogEntry> entries);

 private:
  // A file is forgotten when no range has come for this long, or when it is in more pieces than this.
  static constexpr u32 timeout = 60;
  static constexpr size_t most_pieces = 256;

  struct Progress {
    u32 deadline = 0;
    u64 whole_until = 0;
    std::map<u64, u64> ahead;  // the ends of later ranges, by their starts
  };

  bool add(const Event& event, const ContentRange& range);

  HttpExchange exchange_;
  std::map<std::string, Progress> files_;  // by size, host and target
  size_t forget_at_ = 1 << 12;
};

}  // namespace baleen::eve
