#pragma once

#include "base/image.hpp"

namespace baleen {

struct Flowbit {
  enum class Kind : u8 { is_set, is_not_set, set, unset, toggle };

  Kind kind;
  Ref<u32> bits;  // a test holds if it does for any of them

  BALEEN_HD bool is_test() const { return kind <= Kind::is_not_set; }

  BALEEN_HD bool holds(Image image, Span<const u32> words) const {
    for (const u32 bit : image[bits]) {
      if ((words[bit / 32] >> bit % 32 & 1) == (kind == Kind::is_set ? 1 : 0)) return true;
    }
    return false;
  }

  BALEEN_HD void apply(Image image, Span<u32> words) const {
    for (const u32 bit : image[bits]) {
      u32& word = words[bit / 32];
      const u32 mask = 1U << bit % 32;
      word = kind == Kind::set ? word | mask : (kind == Kind::unset ? word & ~mask : word ^ mask);
    }
  }
};

}  // namespace baleen
