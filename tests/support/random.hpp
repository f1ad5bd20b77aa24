#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/types.hpp"

namespace baleen::test {

// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class Random {
 public:
  explicit Random(u64 seed) : state_{seed} {}

  u32 below(size_t bound) {
    u64 word = state_ += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return static_cast<u32>((word ^ word >> 31) % bound);
  }
  u32 between(u32 lowest, u32 highest) { return lowest + below(highest - lowest + 1); }
  bool one_in(u32 odds) { return below(odds) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string text(u32 size, std::string_view alphabet = "abcdefghijklmnop ") {
    std::string result(size, '\0');
    for (char& letter : result) letter = alphabet[below(alphabet.size())];
    return result;
  }

  std::string bytes(u32 size) {
    std::string result(size, '\0');
    for (char& byte : result) byte = static_cast<char>(below(256));
    return result;
  }

 private:
  u64 state_;
};

}  // namespace baleen::test
