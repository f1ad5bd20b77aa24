#pragma once

#include "base/team.hpp"
#include "proto/http/inflate_bits.hpp"

// The prefix codes of RFC 1951, section 3.2.
namespace baleen::inflation {

constexpr u32 max_code_length = 15;
constexpr u32 invalid_symbol = 0xfff;

struct Symbol {
  u32 value;
  u32 length;
};

// Codes of up to `table_bits` bits take one look-up. The rare longer ones are compared with each length's last code.
template <u32 table_bits, u32 max_symbols>
class PrefixCode {
 public:
  enum class Shape { complete, at_most_one_bit, broken };

  // `lengths` has each symbol's code length, or 0 for a symbol without a code. The members share out the lengths.
  BALEEN_HD Shape build(Bytes lengths, Team team) {
    for (u32 length = 1 + team.rank; length <= max_code_length; length += team.size) {
      u16 count = 0;
      for (const u8 other : lengths) count += other == length ? 1 : 0;
      counts_[length] = count;
    }
    team.meet();
    const Range all = range_of(max_code_length + 1);
    const bool is_complete = all.first_code == 2U << max_code_length;
    if (!is_complete && (all.first_index > 1 || all.first_index != counts_[1])) return Shape::broken;

    for (u32 length = 1 + team.rank; length <= max_code_length; length += team.size) list_symbols(lengths, length);
    for (u32 slot = team.rank; slot < table_size; slot += team.size)
      table_[slot] = is_complete ? long_code : entry(invalid_symbol, 1);
    team.meet();
    fill_table(team);
    return is_complete ? Shape::complete : Shape::at_most_one_bit;
  }

  BALEEN_HD Symbol decode(u32 bits) const {
    const u32 found = table_[bits & (table_size - 1)];
    if (found != long_code) return {found >> 4, found & 15};
    const u32 code = reversed(bits, max_code_length);
    u32 length = table_bits + 1;
    BALEEN_UNROLL
    for (u32 shorter = table_bits + 1; shorter < max_code_length; ++shorter) length += code >= ends_[shorter] ? 1 : 0;
    return {symbols_[(code >> (max_code_length - length)) - code_less_index_[length]], length};
  }

 private:
  static constexpr u32 table_size = 1 << table_bits;
  static constexpr u16 long_code = 0;

  // Where the codes of one length begin, as numbers and among all codes in order.
  struct Range {
    u32 first_code = 0;
    u32 first_index = 0;
  };

  BALEEN_HD static u16 entry(u32 symbol, u32 length) { return static_cast<u16>(symbol << 4 | length); }

  // Codes are packed with their most significant bit first.
  BALEEN_HD static u32 reversed(u32 code, u32 length) {
#ifdef __CUDA_ARCH__
    return __brev(code) >> (32 - length);
#else
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | (code >> 8 & 0x00ff);
    return code >> (16 - length);
#endif
  }

  BALEEN_HD Range range_of(u32 length) const {
    Range range;
    for (u32 shorter = 1; shorter < length; ++shorter)
      range = {2 * (range.first_code + counts_[shorter]), range.first_index + counts_[shorter]};
    return range;
  }

  BALEEN_HD void list_symbols(Bytes lengths, u32 length) {
    const Range range = range_of(length);
    const u32 count = counts_[length];
    ends_[length] = static_cast<u16>((range.first_code + count) << (max_code_length - length));
    code_less_index_[length] = static_cast<u16>(range.first_code - range.first_index);
    for (u32 symbol = 0, index = range.first_index; index < range.first_index + count; ++symbol) {
      if (lengths[symbol] == length) symbols_[index++] = static_cast<u16>(symbol);
    }
  }

  BALEEN_HD void fill_table(Team team) {
    for (u32 length = 1; length <= table_bits; ++length) {
      const u32 end = ends_[length] >> (max_code_length - length);
      for (u32 code = end - counts_[length] + team.rank; code < end; code += team.size) {
        const u16 found = entry(symbols_[code - code_less_index_[length]], length);
        for (u32 slot = reversed(code, length); slot < table_size; slot += 1 << length) table_[slot] = found;
      }
    }
  }

  u16 table_[table_size];
  u16 symbols_[max_symbols];  // In the order of their codes.
  u16 counts_[max_code_length + 1];
  u16 ends_[max_code_length + 1];  // Just past each length's last code, widened to the longest length.
  u16 code_less_index_[max_code_length + 1];
};

// What a block is made of: a literal, a match with earlier output, or its end.
struct Token {
  enum class Kind : u8 { literal, match, end_of_block, invalid };

  Kind kind;
  u32 size = 0;
  u32 value = 0;  // the byte, or the distance
};

// The two codes of a block.
struct BlockCodes {
  static constexpr u32 end_of_block = 256;
  static constexpr u32 literal_symbols = 288;
  static constexpr u32 distance_symbols = 32;
  static constexpr u32 used_literal_symbols = 286;
  static constexpr u32 used_distance_symbols = 30;
  static constexpr u32 longest_match = 258;
  static constexpr u32 farthest_match = 32 * kib;
  using LiteralCode = PrefixCode<10, literal_symbols>;
  using DistanceCode = PrefixCode<8, distance_symbols>;

  LiteralCode literals;
  DistanceCode distances;  // Also holds the code for the code lengths, while those are read.

  BALEEN_HD Token read(BitReader& bits) const {
    const u64 ahead = bits.peek();
    const Symbol first = literals.decode(static_cast<u32>(ahead));
    bits.drop(first.length);
    if (first.value < end_of_block) return {Token::Kind::literal, 1, first.value};
    if (first.value == end_of_block) return {Token::Kind::end_of_block};
    if (first.value >= used_literal_symbols) return {Token::Kind::invalid};
    const Symbol size = read_size(first.value - (end_of_block + 1), static_cast<u32>(ahead) >> first.length);
    const auto rest = static_cast<u32>(ahead >> (first.length + size.length));
    const Symbol second = distances.decode(rest);
    bits.drop(size.length + second.length);
    if (second.value >= used_distance_symbols) return {Token::Kind::invalid};
    const Symbol distance = read_distance(second.value, rest >> second.length);
    bits.drop(distance.length);
    return {Token::Kind::match, size.value, distance.value};
  }

 private:
  // Sizes and distances are computed, as a table would add a dependent load to each.
  BALEEN_HD static Symbol read_size(u32 index, u32 bits) {
    const u32 extra = greater(index / 4, 1U) - 1;
    const u32 size = 3 + ((index - 4 * extra) << extra) + (bits & ((1U << extra) - 1));
    return {index == 28 ? longest_match : size, index == 28 ? 0 : extra};
  }

  BALEEN_HD static Symbol read_distance(u32 index, u32 bits) {
    const u32 extra = greater(index / 2, 1U) - 1;
    return {1 + ((index - 2 * extra) << extra) + (bits & ((1U << extra) - 1)), extra};
  }
};

}  // namespace baleen::inflation
