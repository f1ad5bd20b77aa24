#pragma once

#include "base/span.hpp"

namespace baleen::inflation {

// Reads bits, least significant first. Past the input's end it gives zeros and remembers that, so a whole symbol needs
// one check. The next word is always loaded ahead of its use, which keeps that load off the chain between symbols.
class BitReader {
 public:
  BALEEN_HD explicit BitReader(Bytes input) : input_{input} { seek(0); }

  BALEEN_HD void seek(u32 offset) {
    buffer_ = 0;
    count_ = 0;
    offset_ = offset;
    word_ = load_word();
  }

  // Makes at least 32 bits ready.
  BALEEN_HD void refill() {
    if (count_ >= 32) return;
    buffer_ |= u64{word_} << count_;
    count_ += 32;
    offset_ += 4;
    word_ = load_word();
  }

  BALEEN_HD u32 peek() const { return static_cast<u32>(buffer_); }

  BALEEN_HD void drop(u32 count) {
    buffer_ >>= count;
    count_ -= count;
  }

  BALEEN_HD u32 take(u32 count) {
    const u32 bits = peek() & ((1u << count) - 1);
    drop(count);
    return bits;
  }

  BALEEN_HD u32 refill_and_take(u32 count) {
    refill();
    return take(count);
  }

  BALEEN_HD void align_to_byte() { drop(count_ % 8); }

  // Where the first byte with an unread bit lies, when aligned.
  BALEEN_HD u32 byte_offset() const { return offset_ - count_ / 8; }
  BALEEN_HD bool overrun() const { return byte_offset() > input_.size(); }
  BALEEN_HD Bytes input() const { return input_; }

 private:
  BALEEN_HD u32 load_word() const {
    const Bytes bytes = input_.from(offset_);
    if (bytes.size() >= 4) return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | u32{bytes[3]} << 24;
    u32 word = 0;
    for (u32 i = 0; i < bytes.size(); ++i) word |= u32{bytes[i]} << 8 * i;
    return word;
  }

  Bytes input_;
  u64 buffer_;
  u32 count_;
  u32 offset_;  // Of `word_` in the input.
  u32 word_;
};

}  // namespace baleen::inflation
