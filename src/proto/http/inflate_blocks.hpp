#pragma once

#include "proto/http/inflate_team.hpp"

namespace baleen {

enum class InflateEnd : u8 { stream_end, input_cut, output_full, corrupt };

struct Inflated {
  u32 size;
  InflateEnd end;
};

// Scratch for inflate. It needs no initialising.
struct InflateTables {
  inflation::BlockCodes codes;
  u8 lengths[inflation::BlockCodes::literal_symbols + inflation::BlockCodes::distance_symbols];
};

namespace inflation {

// Decodes a raw stream (RFC 1951). Each step gives false once it has set the reason to stop.
// What the TeamDecoder leaves, every member of the team decodes, which costs a warp nothing.
class BlockDecoder {
 public:
  BALEEN_HD BlockDecoder(Bytes input, Span<u8> output, InflateTables& tables, Team team, Span<u16> marks)
      : bits_{input}, output_{output}, tables_{tables}, team_{team}, marks_{marks} {}

  BALEEN_HD Inflated run() {
    for (bool last = false; !last;) {
      last = bits_.take(1);
      if (!decode_block(bits_.take(2))) return {size_, end_};
    }
    return {size_, InflateEnd::stream_end};
  }

  BALEEN_HD Bytes unread() const { return bits_.input().from((bits_.position() + 7) / 8); }

 private:
  static constexpr u32 code_length_symbols = 19;
  static constexpr u32 plain_tokens = 32;  // at a block's start, so that tiny blocks do not cost a team's round each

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
    const u32 length = bits_.take(16);
    const u32 complement = bits_.take(16);
    if (bits_.overrun() || (length ^ complement) != 0xffff) return stop(InflateEnd::corrupt);
    const Bytes stored = bits_.input().slice(bits_.position() / 8, length);
    const u32 count = lesser(stored.size(), room());
    team_.copy(output_.data() + size_, stored.first(count));
    size_ += count;
    if (count < length) return stop(count < stored.size() ? InflateEnd::output_full : InflateEnd::input_cut);
    bits_.drop(8 * length);
    return true;
  }

  // Ten bits make an empty block, so a run of those must not cost a table each.
  BALEEN_HD bool use_fixed_codes() {
    if (has_fixed_codes_) return true;
    constexpr u32 literal_count = BlockCodes::literal_symbols;
    for (u32 i = 0; i < literal_count; ++i) tables_.lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
    for (u32 i = 0; i < BlockCodes::distance_symbols; ++i) tables_.lengths[literal_count + i] = 5;
    has_fixed_codes_ = true;
    return build_codes(literal_count, BlockCodes::distance_symbols);
  }

  BALEEN_HD bool read_dynamic_codes() {
    has_fixed_codes_ = false;
    const u32 literal_count = 257 + bits_.take(5);
    const u32 distance_count = 1 + bits_.take(5);
    const u32 code_length_count = 4 + bits_.take(4);
    if (literal_count > BlockCodes::used_literal_symbols || distance_count > BlockCodes::used_distance_symbols)
      return stop(InflateEnd::corrupt);
    return read_code_length_code(code_length_count) && read_code_lengths(literal_count + distance_count) &&
           build_codes(literal_count, distance_count);
  }

  // The order is 16, 17, 18, 0, and then outwards from 8: 8, 7, 9, 6, 10 and so on.
  BALEEN_HD bool read_code_length_code(u32 count) {
    for (u32 i = 0; i < code_length_symbols; ++i) {
      const u32 symbol = i < 3 ? 16 + i : i == 3 ? 0 : i % 2 == 0 ? 6 + i / 2 : 9 - i / 2;
      tables_.lengths[symbol] = static_cast<u8>(i < count ? bits_.take(3) : 0);
    }
    const auto shape = build(tables_.codes.distances, {tables_.lengths, code_length_symbols});
    return shape == BlockCodes::DistanceCode::Shape::complete || stop(InflateEnd::corrupt);
  }

  BALEEN_HD bool read_code_lengths(u32 count) {
    for (u32 filled = 0, length = 0; filled < count;) {
      const auto [symbol, code_length] = tables_.codes.distances.decode(static_cast<u32>(bits_.peek()));
      bits_.drop(code_length);
      const u32 times = symbol < 16 ? 1 : symbol < 18 ? 3 + bits_.take(symbol - 14) : 11 + bits_.take(7);
      if (times > count - filled || (symbol == 16 && filled == 0)) return stop(InflateEnd::corrupt);
      if (symbol != 16) length = symbol < 16 ? symbol : 0;
      for (u32 i = team_.rank; i < times; i += team_.size) tables_.lengths[filled + i] = static_cast<u8>(length);
      filled += times;
    }
    return true;
  }

  template <class Code>
  BALEEN_HD typename Code::Shape build(Code& code, Bytes lengths) const {
    team_.meet();
    const auto shape = code.build(lengths, team_);
    team_.meet();
    return shape;
  }

  BALEEN_HD bool build_codes(u32 literal_count, u32 distance_count) {
    team_.meet();
    const Bytes lengths{tables_.lengths, literal_count + distance_count};
    const bool usable =
        lengths[BlockCodes::end_of_block] != 0 &&
        build(tables_.codes.literals, lengths.first(literal_count)) != BlockCodes::LiteralCode::Shape::broken &&
        build(tables_.codes.distances, lengths.from(literal_count)) != BlockCodes::DistanceCode::Shape::broken;
    return usable || stop(InflateEnd::corrupt);
  }

  BALEEN_HD bool decode_symbols() {
    for (u32 tokens = 0;; ++tokens) {
      if (tokens == plain_tokens && !marks_.empty())
        size_ = TeamDecoder{tables_.codes, marks_, team_}.run(bits_, output_, size_);
      const Token token = tables_.codes.read(bits_);
      if (bits_.overrun()) return stop(InflateEnd::input_cut);
      if (token.kind == Token::Kind::literal) {
        if (room() == 0) return stop(InflateEnd::output_full);
        if (team_.leads()) output_[size_] = static_cast<u8>(token.value);
        ++size_;
      } else if (token.kind == Token::Kind::match && token.value <= size_) {
        const u32 count = lesser(token.size, room());
        copy_match(token.value, count);
        if (count < token.size) return stop(InflateEnd::output_full);
      } else {
        return token.kind == Token::Kind::end_of_block || stop(InflateEnd::corrupt);
      }
    }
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
  Span<u16> marks_;
  u32 size_ = 0;
  InflateEnd end_ = InflateEnd::stream_end;
  bool has_fixed_codes_ = false;
};

}  // namespace inflation
}  // namespace baleen
