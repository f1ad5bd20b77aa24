#pragma once

#include "base/words.hpp"

namespace baleen::inflation {

// Reads bits, least significant first, from at most 256 MiB. Past the input's end they are arbitrary, so a whole token
// needs one check. It keeps no buffer, since the threads of a warp would each refill theirs at another time.
class BitReader {
 public:
  BALEEN_HD explicit BitReader(Bytes input, u32 position = 0) : input_{input}, position_{position} {
    assert(input.size() <= 256 * mib);
  }

  // At least the next 57.
  BALEEN_HD u64 peek() const {
#ifdef __CUDA_ARCH__
    if (input_.empty()) return 0;
    const AlignedWords words{input_};
    const u32 bit = position_ + 8 * words.skew();
    const u64 low = words[lesser(bit / 64, words.size() - 1)];
    const u64 high = words[lesser(bit / 64 + 1, words.size() - 1)];
    return low >> bit % 64 | high << 1 << (63 - bit % 64);
#else
    const Bytes bytes = input_.from(position_ / 8);
    u64 word = 0;
    if (bytes.size() >= 8) return load_aligned(bytes.data()) >> position_ % 8;
    for (u32 i = 0; i < bytes.size(); ++i) word |= u64{bytes[i]} << 8 * i;
    return word >> position_ % 8;
#endif
  }

  BALEEN_HD void drop(u32 count) { position_ += count; }

  BALEEN_HD u32 take(u32 count) {
    const u32 bits = static_cast<u32>(peek()) & ((1U << count) - 1);
    drop(count);
    return bits;
  }

  BALEEN_HD void align_to_byte() { position_ = round_up(position_, 8U); }

  BALEEN_HD u32 position() const { return position_; }
  BALEEN_HD bool overrun() const { return position_ > 8 * input_.size(); }
  BALEEN_HD Bytes input() const { return input_; }

 private:
  Bytes input_;
  u32 position_;
};

}  // namespace baleen::inflation
