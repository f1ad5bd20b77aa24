#pragma once

#include "engine/lane.hpp"
#include "modules/detect/detect_module.hpp"
#include "support/logs_in_memory.hpp"

namespace baleen::test {

// One lane on the calling thread, which is used again and again. An engine's threads and fresh pages would cost a
// fuzzer ten times as much as its input does.
class WarmLane {
 public:
  WarmLane(const PlacedRules& rules, const Options& options);

  // All flows end after the last frame. Numbers and time go on from the call before, so that nothing of that applies.
  Inspection inspect(const Traffic& traffic, u16 link_type, u32 frames_per_batch);

 private:
  const PlacedRules& rules_;
  Options options_;
  Inspection unused_;
  LogsInMemory no_logs_;
  DetectModule maker_;
  Plan plan_;
  Workspace front_;
  Lane lane_;
  u64 packets_ = 0;
  u64 later_us_ = 0;
};

}  // namespace baleen::test
