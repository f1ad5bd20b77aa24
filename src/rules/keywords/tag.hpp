#pragma once

#include "base/types.hpp"

namespace baleen {

// Has the packets of a flow or a host logged, from a match on.
struct Tag {
  enum class Scope : u8 { session, source, destination };
  enum class Metric : u8 { packets, bytes, seconds };

  Scope scope = Scope::session;
  Metric metric = Metric::packets;
  u32 count = 256;
};

}  // namespace baleen
