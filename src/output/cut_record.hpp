#pragma once

#include <filesystem>

#include "base/types.hpp"

namespace baleen {

// A kill or a full disk can leave a log ending inside a record, which the next writer would bury in its middle.
// This moves those bytes to a line of FILE.cut, or only ends their line if they are whole JSON.
void set_cut_record_aside(const std::filesystem::path& log);

// Cuts a log back to a size. What followed waits in FILE.cut, since some of it may be another run's. Throws Error.
class CutTail {
 public:
  CutTail(std::filesystem::path log, u64 kept_size);

  const std::filesystem::path& place() const { return place_; }
  // Takes the bytes out of FILE.cut if the log has them again, and says whether it does.
  bool forget_if_rewritten() const;

 private:
  void forget() const;

  std::filesystem::path log_;
  std::filesystem::path place_;
  u64 start_in_log_;
  u64 start_in_place_ = 0;
  u64 size_ = 0;
};

}  // namespace baleen
