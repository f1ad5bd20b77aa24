#pragma once

#include "base/team.hpp"
#include "proto/http/inflate_codes.hpp"

namespace baleen {

enum class InflateEnd : u8 { stream_end, input_cut, output_full, corrupt };

struct Inflated {
  u32 size;
  InflateEnd end;
};

// Scratch for inflate. It needs no initialising.
struct InflateTables {
  static constexpr u32 literal_symbols = 288;
  static constexpr u32 distance_symbols = 32;
  using LiteralCode = inflation::PrefixCode<10, literal_symbols>;
  using DistanceCode = inflation::PrefixCode<8, distance_symbols>;

  LiteralCode literals;
  DistanceCode distances;  // Also holds the code for the code lengths, while those are read.
  u8 lengths[literal_symbols + distance_symbols];
};

namespace inflation {

// Decodes a raw stream (RFC 1951). Each step gives false once it has set the reason to stop.
// Every member of the team decodes every symbol, which costs a warp nothing, and they share the copying.
class BlockDecoder {
 public:
  BALEEN_HD BlockDecoder(Bytes input, Span<u8> output, InflateTables& tables, Team team)
      : bits_{input}, output_{output}, tables_{tables}, team_{team} {}

  BALEEN_HD Inflated run() {
    for (bool last = false; !last;) {
      last = bits_.refill_and_take(1);
      if (!decode_block(bits_.take(2))) return {size_, end_};
    }
    return {size_, InflateEnd::stream_end};
  }

 private:
  static constexpr u32 end_of_block = 256;
  static constexpr u32 used_literal_symbols = 286;
  static constexpr u32 used_distance_symbols = 30;
  static constexpr u32 code_length_symbols = 19;

  // Whatever was made of bits beyond the input is no fault of the stream's.
  BALEEN_HD bool stop(InflateEnd end) {
    end_ = bits_.overrun() ? InflateEnd::input_cut : end;
    return false;
  }

  BALEEN_HD bool decode_block(u32 type) {
    team_.meet();  // before the tables change
    if (bits_.overrun() || type == 3) return stop(InflateEnd::corrupt);
    if (type == 0) return copy_stored_block();
    return (type == 1 ? use_fixed_codes() : read_dynamic_codes()) && decode_symbols();
  }

  BALEEN_HD bool copy_stored_block() {
    bits_.align_to_byte();
    const u32 length = bits_.refill_and_take(16);
    const u32 complement = bits_.take(16);
    if (bits_.overrun() || (length ^ complement) != 0xffff) return stop(InflateEnd::corrupt);
    const Bytes stored = bits_.input().slice(bits_.byte_offset(), length);
    const u32 count = lesser(stored.size(), room());
    team_.copy(output_.data() + size_, stored.first(count));
    size_ += count;
    if (count < length) return stop(count < stored.size() ? InflateEnd::output_full : InflateEnd::input_cut);
    bits_.seek(bits_.byte_offset() + length);
    return true;
  }

  // Ten bits make an empty block, so a run of those must not cost a table each.
  BALEEN_HD bool use_fixed_codes() {
    if (has_fixed_codes_) return true;
    constexpr u32 literal_count = InflateTables::literal_symbols;
    for (u32 i = 0; i < literal_count; ++i) tables_.lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
    for (u32 i = 0; i < InflateTables::distance_symbols; ++i) tables_.lengths[literal_count + i] = 5;
    has_fixed_codes_ = true;
    return build_codes(literal_count, InflateTables::distance_symbols);
  }

  BALEEN_HD bool read_dynamic_codes() {
    has_fixed_codes_ = false;
    const u32 literal_count = 257 + bits_.refill_and_take(5);
    const u32 distance_count = 1 + bits_.take(5);
    const u32 code_length_count = 4 + bits_.take(4);
    if (literal_count > used_literal_symbols || distance_count > used_distance_symbols)
      return stop(InflateEnd::corrupt);
    return read_code_length_code(code_length_count) && read_code_lengths(literal_count + distance_count) &&
           build_codes(literal_count, distance_count);
  }

  // The order is 16, 17, 18, 0, and then outwards from 8: 8, 7, 9, 6, 10 and so on.
  BALEEN_HD bool read_code_length_code(u32 count) {
    for (u32 i = 0; i < code_length_symbols; ++i) {
      const u32 symbol = i < 3 ? 16 + i : i == 3 ? 0 : i % 2 == 0 ? 6 + i / 2 : 9 - i / 2;
      tables_.lengths[symbol] = static_cast<u8>(i < count ? bits_.refill_and_take(3) : 0);
    }
    const auto shape = build(tables_.distances, {tables_.lengths, code_length_symbols});
    return shape == InflateTables::DistanceCode::Shape::complete || stop(InflateEnd::corrupt);
  }

  BALEEN_HD bool read_code_lengths(u32 count) {
    for (u32 filled = 0, length = 0; filled < count;) {
      bits_.refill();
      const u32 symbol = tables_.distances.decode(bits_);
      const u32 times = symbol < 16 ? 1 : symbol < 18 ? 3 + bits_.take(symbol - 14) : 11 + bits_.take(7);
      if (times > count - filled || (symbol == 16 && filled == 0)) return stop(InflateEnd::corrupt);
      if (symbol != 16) length = symbol < 16 ? symbol : 0;
      for (u32 i = 0; i < times; ++i) tables_.lengths[filled++] = static_cast<u8>(length);
    }
    return true;
  }

  template <class Code>
  BALEEN_HD typename Code::Shape build(Code& code, Bytes lengths) const {
    team_.meet();
    const u64 shape = team_.from_leader(team_.leads() ? static_cast<u64>(code.build(lengths)) : 0);
    team_.meet();
    return static_cast<typename Code::Shape>(shape);
  }

  BALEEN_HD bool build_codes(u32 literal_count, u32 distance_count) {
    const Bytes lengths{tables_.lengths, literal_count + distance_count};
    const bool usable =
        lengths[end_of_block] != 0 &&
        build(tables_.literals, lengths.first(literal_count)) != InflateTables::LiteralCode::Shape::broken &&
        build(tables_.distances, lengths.from(literal_count)) != InflateTables::DistanceCode::Shape::broken;
    return usable || stop(InflateEnd::corrupt);
  }

  BALEEN_HD bool decode_symbols() {
    for (;;) {
      bits_.refill();
      const u32 symbol = tables_.literals.decode(bits_);
      if (bits_.overrun()) return stop(InflateEnd::input_cut);
      if (symbol < end_of_block) {
        if (room() == 0) return stop(InflateEnd::output_full);
        if (team_.leads()) output_[size_] = static_cast<u8>(symbol);
        ++size_;
      } else if (symbol == end_of_block) {
        return true;
      } else if (!decode_match(symbol)) {
        return false;
      }
    }
  }

  // Lengths and distances are computed, as a table would add a dependent load to each.
  BALEEN_HD u32 read_length(u32 index) {
    if (index < 8) return 3 + index;
    if (index == 28) return 258;
    const u32 extra_bits = index / 4 - 1;
    return 3 + ((4 + index % 4) << extra_bits) + bits_.take(extra_bits);
  }

  BALEEN_HD u32 read_distance(u32 symbol) {
    if (symbol < 4) return 1 + symbol;
    const u32 extra_bits = symbol / 2 - 1;
    return 1 + ((2 + symbol % 2) << extra_bits) + bits_.take(extra_bits);
  }

  BALEEN_HD bool decode_match(u32 length_symbol) {
    if (length_symbol >= used_literal_symbols) return stop(InflateEnd::corrupt);
    const u32 length = read_length(length_symbol - (end_of_block + 1));
    bits_.refill();
    const u32 distance_symbol = tables_.distances.decode(bits_);
    if (distance_symbol >= used_distance_symbols) return stop(InflateEnd::corrupt);
    const u32 distance = read_distance(distance_symbol);
    if (bits_.overrun() || distance > size_) return stop(InflateEnd::corrupt);
    const u32 count = lesser(length, room());
    copy_match(distance, count);
    return count == length || stop(InflateEnd::output_full);
  }

  // A match that overlaps itself repeats its first `distance` bytes, so no member needs what another is writing.
  BALEEN_HD void copy_match(u32 distance, u32 count) {
    u8* const target = output_.data() + size_;
    const u8* const source = target - distance;
    size_ += count;
#ifndef __CUDA_ARCH__
    constexpr u32 run = 16;
    if (distance >= run && room() >= run) {
      for (u32 i = 0; i < count; i += run) std::memcpy(target + i, source + i, run);
      return;
    }
#endif
    team_.meet();
    const bool overlaps = team_.size > 1 && distance < count;
    for (u32 i = team_.rank; i < count; i += team_.size) target[i] = source[overlaps ? i % distance : i];
  }

  BALEEN_HD u32 room() const { return output_.size() - size_; }

  BitReader bits_;
  Span<u8> output_;
  InflateTables& tables_;
  Team team_;
  u32 size_ = 0;
  InflateEnd end_ = InflateEnd::stream_end;
  bool has_fixed_codes_ = false;
};

}  // namespace inflation
}  // namespace baleen
