#pragma once

#include "engine/batch.hpp"
#include "engine/plan.hpp"

namespace baleen {

// Frames in the back end's memory, in the order that gives them their numbers.
struct Undealt {
  Span<const Record> records;
  Span<const u32> clocks;
  u64 first_number = 1;
  u32 interfaces = 1;
  Span<const u64> numbers;  // in place of those two
};

// Decodes them into `packets`, and deals those out to the lanes. The batch lies in the workspace, and lacks its clock.
Batch deal(Workspace& work, const Plan& plan, u32 seat, const Undealt& frames, const DecodeSettings& settings,
           Span<Packet> packets);

}  // namespace baleen
