#pragma once

#include "base/ascii.hpp"

namespace baleen::simd {

// Roughly how often a byte occurs in 1024 of traffic, in either case. It steers which bytes of a literal a filter
// looks for, so it decides speed and never a result.
constexpr u32 byte_odds(u8 byte) {
  if (byte == 0) return 128;
  if (byte == ' ') return 48;
  if (std::string_view{"etaoinsrlc"}.find(static_cast<char>(to_lower(byte))) != std::string_view::npos) return 28;
  if (is_lower(to_lower(byte)) || byte == 0xff || byte == 1) return 12;
  if (std::string_view{"\"./=-,;:()<>012\r\n\t"}.find(static_cast<char>(byte)) != std::string_view::npos) return 10;
  return byte < 0x80 ? 4 : 2;
}

}  // namespace baleen::simd
