#pragma once

#include "engine/handover.hpp"
#include "engine/live/arrival_stages.hpp"
#include "engine/live/intake.hpp"

namespace baleen {

// Takes batches from the rings to decoded packets, and marks the frames with their verdicts.
class LiveFront {
 public:
  LiveFront(const Plan& plan, u32 seat, bool profile);

  const StageTimes& times() const { return work_.times(); }

  void run(Intake& intake, const DecodeSettings& decoding, Handover& handover);

 private:
  void begin_batch();
  void bring(const Intake::Take& take);
  Batch prepare(const Intake& intake, const Intake::Take& take, const DecodeSettings& decoding);
  bool bring_bytes(std::span<Stretch> stretches);
  void mark(Intake& intake, const Intake::Take& take, std::span<const Verdict> verdicts);

  Plan plan_;
  u32 seat_;
  Memory bytes_;
  Workspace work_;

  // Of the batch at hand.
  std::vector<Stretch> stretches_;
  u32 ranges_brought_ = 0;
  u32 frames_brought_ = 0;
  u64 bytes_brought_ = 0;
  ListedArrivals arrivals_;
  Span<const u64> order_;  // empty unless the frames were sorted
};

}  // namespace baleen
