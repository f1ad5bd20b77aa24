#pragma once

#include "match/regex/program.hpp"

namespace baleen::regex {

// The last two long stretches of the subject that were found to repeat a unit, which a key names. Attempts at
// successive starts would otherwise each scan them again. It is not an array, so that a GPU keeps it in registers.
class StretchCache {
 public:
  // How far the bytes from `position` on are known to repeat the unit.
  BALEEN_HD u32 known_end(u32 key, u32 position) const {
    if (newer_.covers(key, position)) return newer_.end;
    return older_.covers(key, position) ? older_.end : position;
  }

  BALEEN_HD void remember(u32 key, u32 begin, u32 end) {
    if (newer_.covers(key, begin)) {
      newer_.end = end;
      return;
    }
    if (end - begin < min_length) return;
    const Stretch stretch{key, older_.covers(key, begin) ? older_.begin : begin, end};
    older_ = newer_;
    newer_ = stretch;
  }

 private:
  static constexpr u32 min_length = 9;

  struct Stretch {
    u32 key = none, begin = 0, end = 0;
    BALEEN_HD bool covers(u32 wanted, u32 position) const {
      return key == wanted && position >= begin && position <= end;
    }
  };

  Stretch newer_, older_;
};

}  // namespace baleen::regex
