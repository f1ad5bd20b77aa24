#pragma once

#include <array>

#include "exec/stage.hpp"

// How the CPU runs a stage.
namespace baleen {

template <class Stage>
void run_loop(u32 items, const Stage& stage) {
  [[maybe_unused]] constexpr u32 items_ahead = 6;
  for (u32 item = 0; item < items; ++item) {
    if constexpr (WarmingStage<Stage>) {
      if (item + items_ahead < items) stage.warm(item + items_ahead);
    }
    if constexpr (TeamStage<Stage>) {
      stage(item, Team{});
    } else if constexpr (CrewStage<Stage>) {
      stage(item, Crew{});
    } else {
      stage(item);
    }
  }
}

template <ChasingStage Stage>
void run_loop(u32 items, const Stage& stage) {
  std::array<decltype(stage.begin(0)), chased_at_once> states{};
  for (u32 next = 0, going = 0; next < items || going > 0;) {
    while (next < items && going < states.size()) states[going++] = stage.begin(next++);
    for (u32 i = going; i-- > 0;) {
      if (!stage.step(states[i])) states[i] = states[--going];
    }
  }
}

}  // namespace baleen
