#pragma once

#include <type_traits>

#include "exec/parallel.hpp"

namespace baleen {

// A stage is a functor whose members list all that it touches. It is called once for each item, in any order:
// as stage(item) by one thread, or as stage(item, team) by every thread of a team.
template <class Stage>
concept TeamStage = std::is_invocable_v<const Stage&, u32, Team>;

// Several teams with a little fast memory in common: a block of the GPU. On the CPU it is one thread, with none.
struct Crew {
  static constexpr u32 most_shared_words = 11 * kib;

  Team team;
  u32 team_rank = 0;
  u32 team_count = 1;
  Span<u32> shared;

  // Gives a copy of the words in the fast memory, or null if they do not fit. All members call it, and only once.
  BALEEN_HD const u32* share(Span<const u32> words) const {
    if (words.size() > shared.size()) return nullptr;
    for (u32 i = team_rank * team.size + team.rank; i < words.size(); i += team_count * team.size) shared[i] = words[i];
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
    return shared.data();
  }
};

// It is called as stage(item, crew).
template <class Stage>
concept CrewStage = std::is_invocable_v<const Stage&, u32, Crew>;

// Its items run long and each its own way, so that in one warp they mostly wait for each other. When there are few,
// the GPU leaves threads idle between them.
template <class Stage>
concept DivergentStage = Stage::diverges;

// So few items leave most of a GPU idle even with a warp each, and only the length of their chains counts.
constexpr u32 few_items = 8 * kib;

// The few long items of such a stage set its time, so those get a whole team each, and start first. The others are
// called with a team of one, as all are where they are so many that no single one matters.
template <class Stage>
concept MixedStage =
    DivergentStage<Stage> && TeamStage<Stage> && requires(const Stage& stage) { stage.deserves_team(0); };

// On the CPU, where one thread would otherwise wait for each item's memory in turn, it is told of an item a little
// before that is due.
template <class Stage>
concept WarmingStage = requires(const Stage& stage) { stage.warm(0); };

// Each step of an item waits for memory that the step before has named, so the CPU takes several items by turns.
// begin(item) gives a state, and step(state) is called until it gives false.
template <class Stage>
concept ChasingStage = requires(const Stage& stage) { stage.begin(0); };
constexpr u32 chased_at_once = 12;

}  // namespace baleen
