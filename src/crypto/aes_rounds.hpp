#pragma once

#include "crypto/aes_tables.hpp"
#include "crypto/aes_types.hpp"

namespace baleen::crypto::portable {

enum class Direction : u8 { forward, backward };

// An expanded key (FIPS 197). Every index into it is a constant once the loops are unrolled, so a GPU keeps it in
// registers. The three key sizes share one run of rounds, of which the shorter keys skip some.
template <Direction Way>
class AesRounds {
 public:
  BALEEN_HD explicit AesRounds(const KeyWords& key) : rounds_{key.size / 4 + 6} {
    if (key.size == 16) {
      expand<4>(key);
    } else if (key.size == 24) {
      expand<6>(key);
    } else {
      expand<8>(key);
    }
    if constexpr (!forward) {  // section 5.3.5
      BALEEN_UNROLL
      for (u32 i = 4; i < 4 * most_rounds; ++i) keys_[i / 4].word[i % 4] = unmix_column(keys_[i / 4].word[i % 4]);
    }
  }

  BALEEN_HD Quad operator()(Quad block) const {
    Quad state = block ^ keys_[forward ? 0 : most_rounds];
    BALEEN_UNROLL
    for (u32 step = 1; step < most_rounds; ++step) {
      const u32 round = forward ? step : most_rounds - step;
      if (round < fewest_rounds || round < rounds_) state = substitute<true>(state) ^ keys_[round];
    }
    return substitute<false>(state) ^ keys_[forward ? most_rounds : 0];
  }

 private:
  static constexpr bool forward = Way == Direction::forward;
  static constexpr u32 fewest_rounds = 10;
  static constexpr u32 most_rounds = 14;

  BALEEN_HD static u32 box(u32 byte) { return aes_tables().forward[byte] >> 8 & 0xff; }

  BALEEN_HD static u32 box_word(u32 word) {
    return box(word & 0xff) | box(word >> 8 & 0xff) << 8 | box(word >> 16 & 0xff) << 16 | box(word >> 24) << 24;
  }

  // A round without its key.
  template <bool Mixes>
  BALEEN_HD static Quad substitute(Quad state) {
    const AesTables& tables = aes_tables();
    Quad next{};
    BALEEN_UNROLL
    for (u32 i = 0; i < quad_size; ++i) {
      const u32 column = i / 4;
      const u32 row = i % 4;
      const u32 byte = state.word[(forward ? column + row : column - row) % 4] >> 8 * row & 0xff;
      if constexpr (Mixes) {
        next.word[column] ^= roll_column(forward ? tables.forward[byte] : tables.backward[byte], row);
      } else {
        next.word[column] ^= (forward ? box(byte) : u32{tables.inverse_box[byte]}) << 8 * row;
      }
    }
    return next;
  }

  template <u32 Length>
  BALEEN_HD void expand(const KeyWords& key) {
    constexpr u32 last_round = Length + 6;
    u32 recent[Length];
    u32 round_constant = 1;
    BALEEN_UNROLL
    for (u32 i = 0; i < 4 * last_round + 4; ++i) {
      u32& word = recent[i % Length];
      if (i < Length) {
        word = i < 4 ? key.first.word[i % 4] : key.second.word[i % 4];
      } else if (const u32 before = recent[(i - 1) % Length]; i % Length == 0) {
        word ^= box_word(roll_column(before, 3)) ^ round_constant;
        round_constant = double_bytes(round_constant);
      } else {
        word ^= Length == 8 && i % Length == 4 ? box_word(before) : before;
      }
      keys_[i / 4 == last_round ? most_rounds : i / 4].word[i % 4] = word;
    }
  }

  u32 rounds_;
  Quad keys_[most_rounds + 1]{};  // The last round's key is at the end for every size.
};

using Encryptor = AesRounds<Direction::forward>;
using Decryptor = AesRounds<Direction::backward>;

// Expanding the key anew adds a quarter to the look-ups, and saves keeping 240 bytes of it in memory.
BALEEN_HD BALEEN_OUTLINE inline Quad encrypt_block(KeyWords key, Quad block) { return Encryptor{key}(block); }

}  // namespace baleen::crypto::portable
