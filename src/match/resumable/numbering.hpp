#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/hash.hpp"

namespace baleen::resumable {

// Numbers keys of one width from 0, in the order in which they are first seen.
class Numbering {
 public:
  explicit Numbering(u32 width) : width_{width}, slots_(64, vacant) {}

  u32 size() const { return size_; }
  // Valid until the next key is added.
  std::span<const u32> key(u32 number) const { return {keys_.data() + size_t{number} * width_, width_}; }

  u32 number_of(std::span<const u32> wanted) {
    u32& slot = slot_for(wanted);
    if (slot != vacant) return slot;
    slot = size_++;
    keys_.insert(keys_.end(), wanted.begin(), wanted.end());
    if (size_ > slots_.size() / 2) {
      slots_.assign(4 * slots_.size(), vacant);
      for (u32 number = 0; number < size_; ++number) slot_for(key(number)) = number;
    }
    return size_ - 1;
  }

 private:
  static constexpr u32 vacant = max_u32;

  u32& slot_for(std::span<const u32> wanted) {
    u64 sum = 0;
    for (const u32 word : wanted) sum = (sum + word) * 0x9e3779b97f4a7c15;
    for (u64 probe = hash_word(0, sum);; ++probe) {
      u32& slot = slots_[probe & (slots_.size() - 1)];
      if (slot == vacant || std::ranges::equal(key(slot), wanted)) return slot;
    }
  }

  u32 width_;
  u32 size_ = 0;
  std::vector<u32> keys_;
  std::vector<u32> slots_;
};

}  // namespace baleen::resumable
