#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/span.hpp"

namespace baleen::test {

// Bytes at a chosen distance from an aligned address, and at the very end of their allocation, where the sanitizer
// notices any access past them.
class PlacedBytes {
 public:
  PlacedBytes(std::string_view bytes, u32 skew) : skew_{skew}, memory_(skew + bytes.size(), filler) {
    std::copy(bytes.begin(), bytes.end(), data());
  }

  u8* data() { return memory_.data() + skew_; }
  Bytes view() const { return span_of(memory_).from(skew_); }

  std::string text() const {
    const bool intact = std::count(memory_.data(), memory_.data() + skew_, filler) == skew_;
    return intact ? std::string{text_of(view())} : "the bytes before the buffer have changed";
  }

 private:
  static constexpr u8 filler = 0xa5;

  u32 skew_;
  std::vector<u8> memory_;
};

}  // namespace baleen::test
