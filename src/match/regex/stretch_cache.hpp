#pragma once

#include "match/regex/program.hpp"

namespace baleen::regex {

// The last two long stretches of the subject that were found to lie within one set. Attempts at successive starts would
// otherwise each scan them again. It is not an array, so that a GPU keeps it in registers.
class StretchCache {
 public:
  // How far the bytes from `position` on are known to be in the set.
  BALEEN_HD u32 known_end(u32 set, u32 position) const {
    if (newer_.covers(set, position)) return newer_.end;
    return older_.covers(set, position) ? older_.end : position;
  }

  BALEEN_HD void remember(u32 set, u32 begin, u32 end) {
    if (newer_.covers(set, begin)) {
      newer_.end = end;
      return;
    }
    const Stretch stretch{set, older_.covers(set, begin) ? older_.begin : begin, end};
    older_ = newer_;
    newer_ = stretch;
  }

 private:
  struct Stretch {
    u32 set = none, begin = 0, end = 0;
    BALEEN_HD bool covers(u32 wanted, u32 position) const {
      return set == wanted && position >= begin && position <= end;
    }
  };

  Stretch newer_, older_;
};

}  // namespace baleen::regex
