#pragma once

#include "baleen/module.hpp"

namespace baleen {

// A choice in a chain for packets that need nothing, and the measure of what the framework itself costs.
struct NoModule {
  static constexpr const char* name = "none";
};

// All but detection.
std::vector<chain::ModuleKind> builtin_modules();

}  // namespace baleen
