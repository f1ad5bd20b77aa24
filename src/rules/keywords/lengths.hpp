#pragma once

#include "rules/operation.hpp"

namespace baleen {

struct IsDataAt {
  Number position;
  bool relative = false;
  bool negated = false;

  // A relative position counts from 1, and an absolute one from 0.
  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    const bool present = (relative ? buffer.cursor : 1) + buffer.distance(position) <= buffer.bytes.size();
    if (present != negated) return Outcome::yes;
    return !negated && position.is_constant() ? Outcome::hopeless : Outcome::no;
  }
};

struct BufferSize {
  Range allowed;

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    return allowed.contains(u64{buffer.base} + buffer.bytes.size()) ? Outcome::yes : Outcome::hopeless;
  }
};

}  // namespace baleen
