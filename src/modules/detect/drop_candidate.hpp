#pragma once

#include "flow/flow_batch.hpp"

namespace baleen {

// A packet that may have to be dropped. Thresholds and `pass` have a say, so the host decides. One can be listed twice.
struct DropCandidate {
  const Step* step = nullptr;
  u32 flow = 0;  // index in the batch
  Objection objection = Objection::none;
};

}  // namespace baleen
