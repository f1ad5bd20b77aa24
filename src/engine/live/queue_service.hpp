#pragma once

#include "engine/live/intake.hpp"

namespace baleen {

// The work of a queue's thread: it receives, and sends on or gives back what has been settled, until all is drained.
void serve_queue(Intake& intake, u32 queue);

}  // namespace baleen
