#pragma once

#include <string>

#include "engine/engine_settings.hpp"
#include "exec/gpu.hpp"
#include "exec/memory.hpp"

namespace baleen {

// Where the engine runs.
struct Placement {
  Backend backend = Backend::cpu;
  std::string detail;        // the cards' names, or why the CPU is used
  u64 available_memory = 0;  // on the card that has least
  std::vector<u32> cards{0};
  std::vector<std::string> unused_cards;  // each with the reason
};

struct Card {
  u32 number = 0;
  gpu::Device device;
  std::string fault;  // why it cannot be used
};

// Of all cards, one that cannot be used is left out. If they were named, each has to work. Throws Error.
Placement on_cards(std::vector<Card> cards, bool named);

// Leaves the first card selected. Throws Error if a GPU is demanded and cannot be had.
Placement choose_placement(const EngineSettings& settings, u64 input_size = max_u64);
// For links that can bring this much in all, or 0 if that is not known.
Placement choose_live_placement(const EngineSettings& settings, u64 megabits);

Placement on_cpu(std::string reason);

}  // namespace baleen
