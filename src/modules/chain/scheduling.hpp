#pragma once

#include "base/types.hpp"

namespace baleen {

// How packets are put in order for each module, so that the threads of a warp do alike. Results never depend on it.
enum class Scheduling : u8 {
  automatic,  // whichever of the next three is measured to be quickest
  off,
  bins,    // by class key, protocol and a few ranges of length, in one pass
  sort,    // by those and the exact length
  layers,  // as `sort`, and also between the layers of decoding
};

}  // namespace baleen
