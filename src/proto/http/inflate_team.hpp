#pragma once

#include "proto/http/inflate_codes.hpp"

namespace baleen::inflation {

// Decodes the tokens of a block with a team, a round at a time. Each member takes a share of the round's bits and
// guesses that a token starts there. A prefix code soon falls into step wherever it is entered, so when each goes again
// from where the share before it ended, most end as they did. A share counts once all those before it do.
// It stops short of the block's end and of any fault, and leaves these to the plain decoder.
class TeamDecoder {
 public:
  // One for each byte of a round's output.
  static constexpr u32 most_marks = 16 * kib;

  BALEEN_HD TeamDecoder(const BlockCodes& codes, Span<u16> marks, Team team)
      : codes_{codes}, marks_{marks}, team_{team} {}

  // Adds to the first `size` bytes of the output, and gives their new number.
  BALEEN_HD u32 run(BitReader& bits, Span<u8> output, u32 size) const {
    for (bool goes_on = true; goes_on;) {
      const Share share = find_share(bits);
      const u32 end = team_.running_sum(share.size);
      const bool faulty = end > output.size() - size || share.reach > size + end - share.size;
      const u32 first_faulty = team_.first_with(faulty);
      const u32 count =
          lesser(lesser(first_faulty, team_.first_with(end > marks_.size())), team_.first_with(share.is_cut_short) + 1);
      if (count == 0) break;

      const u32 added = team_.from_member(count - 1, end);
      for (u32 i = team_.rank; i < added; i += team_.size) marks_[i] = 0;
      team_.meet();
      if (team_.rank < count) mark_tokens(BitReader{bits.input(), share.entry}, end - share.size, end);
      team_.meet();
      write_literals(output.data() + size, added);
      copy_matches(output.data() + size, added);
      size += added;
      bits.drop(team_.from_member(count - 1, share.exit) - bits.position());
      goes_on = !team_.any(team_.rank < count && share.stops);
    }
    return size;
  }

 private:
  static constexpr u32 least_share_bits = 128;
  static constexpr u32 most_share_bits = 512;
  static constexpr u32 literal_mark = BlockCodes::farthest_match + 1;  // plus the byte; a match has its distance

  struct Share {
    u32 entry = 0;
    u32 exit = 0;
    u32 size = 0;
    u32 reach = 0;  // how far its matches go back before its own output
    bool is_cut_short = false;
    bool stops = false;
  };

  // Only the shares up to the first that is cut short are right.
  BALEEN_HD Share find_share(const BitReader& round) const {
    const u32 left = 8 * round.input().size() - round.position();
    const u32 bits = lesser(greater(left / team_.size + 1, least_share_bits), most_share_bits);
    const u32 end = round.position() + (team_.rank + 1) * bits;
    Share share{end - bits};
    for (bool stale = true;;) {
      if (stale) share = measure(BitReader{round.input(), share.entry}, end);
      const u32 entry = team_.from_member(greater(team_.rank, 1U) - 1, share.is_cut_short ? max_u32 : share.exit);
      stale = !team_.leads() && entry != max_u32 && entry != share.entry;
      if (team_.first_with(stale) >= lesser(team_.first_with(share.is_cut_short) + 1, team_.size)) return share;
      if (stale) share.entry = entry;
    }
  }

  BALEEN_HD Share measure(BitReader bits, u32 end) const {
    Share share{bits.position(), bits.position()};
    while (share.exit < end && !share.is_cut_short) {
      const Token token = codes_.read(bits);
      share.stops = token.size == 0 || bits.overrun();
      share.is_cut_short = share.stops || share.size + token.size > marks_.size();
      if (share.is_cut_short) break;
      if (token.kind == Token::Kind::match) share.reach = greater(share.reach + share.size, token.value) - share.size;
      share.size += token.size;
      share.exit = bits.position();
    }
    return share;
  }

  // Only a token's first byte is marked, since scattered writes are dear.
  BALEEN_HD void mark_tokens(BitReader bits, u32 begin, u32 end) const {
    for (u32 at = begin; at < end;) {
      const Token token = codes_.read(bits);
      marks_[at] = static_cast<u16>(token.value + (token.kind == Token::Kind::literal ? literal_mark : 0));
      at += token.size;
    }
  }

  // Also turns each mark into how far back the same byte lies, before the match that it is in; or 0 for a literal.
  BALEEN_HD void write_literals(u8* output, u32 size) const {
    u32 start = 0;
    u32 distance = 0;
    for (u32 window = 0; window < size; window += rows * team_.size) {
      u32 marks[rows];
      BALEEN_UNROLL
      for (u32 row = 0; row < rows; ++row) marks[row] = place(window, row) < size ? marks_[place(window, row)] : 0;
      BALEEN_UNROLL
      for (u32 row = 0; row < rows; ++row) {
        const u32 at = place(window, row);
        const u32 starts = team_.votes(marks[row] != 0) & max_u32 >> (31 - team_.rank);
        const u32 starter = highest_bit(starts | 1);
        const u32 mark = team_.from_member(starter, marks[row]);
        const u32 earlier_start = team_.from_member(team_.size - 1, start);
        const u32 earlier_distance = team_.from_member(team_.size - 1, distance);
        start = starts != 0 ? at - team_.rank + starter : earlier_start;
        distance = starts != 0 ? mark : earlier_distance;
        if (at >= size) continue;
        if (distance >= literal_mark) output[at] = static_cast<u8>(distance - literal_mark);
        const u32 repeats = at - start < distance ? 1 : (at - start) / distance + 1;
        marks_[at] = static_cast<u16>(distance >= literal_mark ? 0 : repeats * distance);
      }
    }
    team_.meet();
  }

  // Each byte is traced back to a literal or to before its window, so a window waits for memory only once.
  BALEEN_HD void copy_matches(u8* output, u32 size) const {
    for (u32 window = 0; window < size; window += rows * team_.size) {
      u32 back[rows] = {};
      for (bool moved = true; moved;) {
        moved = false;
        BALEEN_UNROLL
        for (u32 row = 0; row < rows; ++row) {
          const u32 at = place(window, row);
          const u32 step = at < size && back[row] <= at - window ? marks_[at - back[row]] : 0;
          back[row] += step;
          moved = moved || step != 0;
        }
      }
      u8 bytes[rows];
      BALEEN_UNROLL
      for (u32 row = 0; row < rows; ++row) bytes[row] = back[row] != 0 ? *(output + place(window, row) - back[row]) : 0;
      BALEEN_UNROLL
      for (u32 row = 0; row < rows; ++row) {
        if (back[row] != 0) output[place(window, row)] = bytes[row];
      }
      team_.meet();
    }
  }

  // A member has this many loads in flight.
  static constexpr u32 rows = 8;
  BALEEN_HD u32 place(u32 window, u32 row) const { return window + row * team_.size + team_.rank; }

  const BlockCodes& codes_;
  Span<u16> marks_;
  Team team_;
};

}  // namespace baleen::inflation
