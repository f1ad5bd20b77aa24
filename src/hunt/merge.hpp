#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen {

struct MergeResult {
  u64 alerts = 0;
  std::vector<std::string> faults;  // that the shards met
};

// Writes the logs that one run would have, from the log folders of all its shards. Throws Error, and then leaves no
// log.
MergeResult merge_shards(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& target);

}  // namespace baleen
