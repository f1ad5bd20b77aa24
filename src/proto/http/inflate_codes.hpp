#pragma once

#include "proto/http/inflate_bits.hpp"

// The prefix codes of RFC 1951, section 3.2.
namespace baleen::inflation {

constexpr u32 max_code_length = 15;
constexpr u32 invalid_symbol = 0xfff;

// Codes of up to `table_bits` bits take one look-up. The rare longer ones are found a bit at a time.
template <u32 table_bits, u32 max_symbols>
class PrefixCode {
 public:
  enum class Shape { complete, at_most_one_bit, broken };

  // `lengths` has each symbol's code length, or 0 for a symbol without a code.
  BALEEN_HD Shape build(Bytes lengths) {
    for (u16& count : counts_) count = 0;
    for (const u8 length : lengths) ++counts_[length];
    i32 unused = 1;
    for (u32 length = 1; length <= max_code_length; ++length) unused = 2 * unused - counts_[length];
    const bool at_most_one_bit = counts_[1] <= 1 && counts_[0] + counts_[1] == static_cast<i32>(lengths.size());
    if (unused != 0 && !at_most_one_bit) return Shape::broken;
    sort_symbols(lengths);
    fill_table(at_most_one_bit ? entry(invalid_symbol, 1) : long_code);
    return at_most_one_bit ? Shape::at_most_one_bit : Shape::complete;
  }

  // Needs 15 bits ready.
  BALEEN_HD u32 decode(BitReader& bits) const {
    u32 found = table_[bits.peek() & (table_size - 1)];
    if (found == long_code) found = find_long_code(bits.peek());
    bits.drop(found & 15);
    return found >> 4;
  }

 private:
  static constexpr u32 table_size = 1 << table_bits;
  static constexpr u16 long_code = 0;

  BALEEN_HD static u16 entry(u32 symbol, u32 length) { return static_cast<u16>(symbol << 4 | length); }

  // Codes are packed with their most significant bit first.
  BALEEN_HD static u32 reversed(u32 code, u32 length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | (code >> 8 & 0x00ff);
    return code >> (16 - length);
  }

  // Sorting moves each length's cursor from its first symbol to its end.
  BALEEN_HD void sort_symbols(Bytes lengths) {
    for (u32 length = 1, first = 0; length <= max_code_length; first += counts_[length++])
      ends_[length] = static_cast<u16>(first);
    for (u32 symbol = 0; symbol < lengths.size(); ++symbol)
      if (const u32 length = lengths[symbol]) symbols_[ends_[length]++] = static_cast<u16>(symbol);
  }

  BALEEN_HD void fill_table(u16 background) {
    for (u16& slot : table_) slot = background;
    u32 code = 0, index = 0;
    for (u32 length = 1; length <= table_bits; ++length, code *= 2) {
      for (const u32 end = ends_[length]; index < end; ++index, ++code) {
        const u16 found = entry(symbols_[index], length);
        for (u32 slot = reversed(code, length); slot < table_size; slot += 1 << length) table_[slot] = found;
      }
    }
    first_long_code_ = code;
  }

  BALEEN_HD u32 find_long_code(u32 bits) const {
    const u32 longest = reversed(bits, max_code_length);
    u32 first_code = first_long_code_;
    for (u32 length = table_bits + 1; length <= max_code_length; ++length) {
      const u32 end_code = first_code + counts_[length];
      const u32 code = longest >> (max_code_length - length);
      if (code < end_code) return entry(symbols_[ends_[length] - (end_code - code)], length);
      first_code = 2 * end_code;
    }
    return entry(invalid_symbol, 1);
  }

  u16 table_[table_size];
  u16 symbols_[max_symbols];  // In the order of their codes.
  u16 counts_[max_code_length + 1];
  u16 ends_[max_code_length + 1];
  u32 first_long_code_;
};

}  // namespace baleen::inflation
