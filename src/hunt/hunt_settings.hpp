#pragma once

#include <filesystem>
#include <optional>

#include "decode/decode_settings.hpp"

namespace baleen {

struct HuntSettings {
  bool is_independent = false;
  bool resumes = false;
  std::optional<Shard> shard;
  std::optional<u32> checkpoint_batches;  // between two checkpoints; none: they go by time
  std::filesystem::path evidence;         // empty: none

  bool shares_flows() const { return shard && !is_independent; }
};

}  // namespace baleen
