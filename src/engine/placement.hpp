#pragma once

#include <string>

#include "engine/engine_settings.hpp"
#include "exec/memory.hpp"

namespace baleen {

// Where the engine runs.
struct Placement {
  Backend backend = Backend::cpu;
  std::string detail;  // the card's name, or why the CPU is used
  u64 available_memory = 0;
};

// Throws Error if the GPU is demanded and cannot be had.
Placement choose_placement(const EngineSettings& settings, u64 input_size = max_u64);

}  // namespace baleen
