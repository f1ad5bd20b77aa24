#pragma once

#include "crypto/native.hpp"
#include "crypto/quad.hpp"

namespace baleen {

enum class AesMode : u8 { ecb, cbc, ctr, cfb, ofb };

namespace crypto {

// A key as it was given. Zeros follow its `size` bytes.
struct KeyWords {
  Quad first{};
  Quad second{};
  u32 size = 16;
};

// The other modes only add a key stream, which they encrypt in both directions and can cut anywhere.
BALEEN_HD constexpr bool is_block_mode(AesMode mode) { return mode == AesMode::ecb || mode == AesMode::cbc; }

BALEEN_HD constexpr bool mode_takes(AesMode mode, u32 size) {
  return is_block_mode(mode) ? size % quad_size == 0 : mode <= AesMode::ofb;
}

}  // namespace crypto
}  // namespace baleen
