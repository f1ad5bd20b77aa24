#pragma once

#include <type_traits>

#include "exec/parallel.hpp"

namespace baleen {

// A stage is a functor whose members list all that it touches. It is called once for each item, in any order:
// as stage(item) by one thread, or as stage(item, team) by every thread of a team.
template <class Stage>
concept TeamStage = std::is_invocable_v<const Stage&, u32, Team>;

// Its items run long and each its own way, so that in one warp they mostly wait for each other. When there are few,
// the GPU leaves threads idle between them.
template <class Stage>
concept DivergentStage = Stage::diverges;

}  // namespace baleen
