#pragma once

#include <bitset>
#include <optional>
#include <string>

#include "decode/packet.hpp"

namespace baleen {

// What kept some of a flow's bytes from the rules.
enum class Hindrance : u8 { bad_checksum, no_handshake, depth, gap, encryption, count };

// The bytes on which a condition was tried.
struct Excerpt {
  static constexpr u32 longest = 160;

  std::string bytes;
  u32 offset = 0;  // in the buffer
  u32 cursor = 0;  // where the tests before it left off
  u32 buffer_size = 0;
  u64 packet = 0;              // 0 at the flow's end
  bool follows_match = false;  // the rung below matched the same packet or message
};

// How far one flow got up a ladder.
struct Attempt {
  Endpoints ends;  // of the traffic that got highest
  u32 height = 0;
  bool fits_ends = false;
  bool lacks_buffer = false;  // that the next condition tests
  std::bitset<static_cast<size_t>(Hindrance::count)> hindrances;
  std::optional<Excerpt> excerpt;  // for the next condition
};

}  // namespace baleen
