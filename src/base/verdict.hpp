#pragma once

#include "base/span.hpp"

namespace baleen {

// Which ends of a packet are told that it was refused.
enum class Rejection : u8 { none = 0, source = 1, destination = 2, both = 3 };

inline Rejection operator|(Rejection a, Rejection b) {
  return static_cast<Rejection>(static_cast<u8>(a) | static_cast<u8>(b));
}
inline bool includes(Rejection whole, Rejection part) { return (whole | part) == whole; }

// A packet that an inline sensor must not let through as it is. One packet can have several.
struct Verdict {
  u64 packet = 0;  // its number
  Rejection rejection = Rejection::none;
  Bytes replacement;  // the frame that leaves in its place, if any
};

}  // namespace baleen
