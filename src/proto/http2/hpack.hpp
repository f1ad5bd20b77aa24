#pragma once

#include "proto/dialogue/memo.hpp"
#include "proto/http2/hpack_tables.hpp"

namespace baleen::http2 {

// False if the text is malformed. The output is at most 8/5 as long.
BALEEN_HD BALEEN_OUTLINE inline bool decode_huffman(Bytes text, Writer& out) {
  const Bytes counts = code_counts();
  const Bytes bytes = coded_bytes();
  u32 length = 0;
  u32 code = 0;   // less the first of its length
  u32 index = 0;  // of that first
  bool is_all_ones = true;
  for (const u8 byte : text) {
    for (u32 shift = 8; shift-- > 0;) {
      const u32 bit = byte >> shift & 1;
      code = 2 * code + bit;
      is_all_ones = is_all_ones && bit != 0;
      const u32 count = counts[++length];
      if (code >= count) {
        code -= count;
        index += count;
        continue;
      }
      if (index + code >= bytes.size()) return false;
      out.put(bytes[index + code]);
      length = code = index = 0;
      is_all_ones = true;
    }
  }
  return length < 8 && is_all_ones;
}

// Decodes the header blocks of one side (RFC 7541). Its dynamic table is an entry of the memo, which has each header as
// "name: value" and then the sizes of the name and of the whole, so that it can be read from the newest back.
class HeaderDecoder {
 public:
  enum class Fault : u8 { none, malformed, integer_overflow, unknown_index };

  BALEEN_HD HeaderDecoder(Memo& memo, Memo::Entry& table, u32 largest_table)
      : memo_{memo}, table_{table}, state_{table.as<State>()}, largest_table_{largest_table} {
    constexpr u32 initial_limit = 4 * kib;
    if (!state_.has_begun) state_ = {0, initial_limit, true, false};
  }

  // Calls take_header("name: value") and take_size(limit). An index that is not known costs only its own header.
  template <class TakeHeader, class TakeSize>
  BALEEN_HD Fault decode(Bytes block, const TakeHeader& take_header, const TakeSize& take_size) {
    u32 decoded = 0;
    for (in_ = {block}; !in_.rest.empty() && (fault_ == Fault::none || fault_ == Fault::unknown_index);) {
      const u8 first = in_.rest[0];
      if (first >> 5 == 1) {
        const u32 limit = read_integer(5);
        state_.limit = lesser(limit, largest_table_);
        state_.is_capped = limit > largest_table_;
        evict();
        take_size(limit);
      } else if (const Bytes line = first >= 0x80 ? entry(read_integer(7)).line : read_literal(first >= 0x40);
                 !line.empty()) {
        take_header(line);
        decoded += line.size();
        if (decoded > most_decoded) fault_ = Fault::malformed;
      }
    }
    return fault_;
  }

  // Whether entries were given up that the sender may still refer to.
  BALEEN_HD bool has_overflowed() const { return has_overflowed_; }

 private:
  static constexpr u32 overhead = 30;  // the RFC's 32, less the colon and the space
  static constexpr u32 trailer_size = 8;
  static constexpr u32 most_decoded = 256 * kib;  // of one block

  struct State {
    u32 size;  // as the RFC counts it
    u32 limit;
    bool has_begun;
    bool is_capped;  // the sender keeps more
  };

  struct Header {
    Bytes line;
    u32 name_size = 0;
  };

  BALEEN_HD u32 read_integer(u32 prefix_bits) {
    const u32 mask = (1U << prefix_bits) - 1;
    u64 value = in_.byte() & mask;
    for (u32 shift = 0, more = value == mask ? 0x80 : 0; more >= 0x80; shift += 7) {
      more = in_.byte();
      value += u64{more & 0x7f} << lesser(shift, 35U);
      if (value > max_u32) {
        fault_ = Fault::integer_overflow;
        return 0;
      }
    }
    if (in_.overrun) fault_ = Fault::malformed;
    return static_cast<u32>(value);
  }

  BALEEN_HD BALEEN_OUTLINE Header entry(u32 index) {
    if (index >= 1 && index <= static_entries) return {static_entry(index), first_word(static_entry(index)).size() - 1};
    Bytes rest = table_.bytes();
    for (u32 at = static_entries + 1; at <= index && rest.size() >= trailer_size; ++at) {
      Cursor sizes{rest.from(rest.size() - trailer_size)};
      const u32 name_size = sizes.be32();
      const u32 size = sizes.be32();
      const u32 start = rest.size() - lesser(rest.size(), trailer_size + size);
      if (at == index) return {rest.slice(start, size), name_size};
      rest = rest.first(start);
    }
    if (fault_ == Fault::none) fault_ = Fault::unknown_index;
    return {};
  }

  struct Text {
    Bytes bytes;
    bool is_coded = false;
  };

  BALEEN_HD Text read_text() {
    const bool is_coded = !in_.rest.empty() && in_.rest[0] >= 0x80;
    const Bytes bytes = in_.take(read_integer(7));
    if (in_.overrun && fault_ != Fault::integer_overflow) fault_ = Fault::malformed;
    return {bytes, is_coded};
  }

  BALEEN_HD BALEEN_OUTLINE Bytes read_literal(bool is_indexed) {
    const u32 index = read_integer(is_indexed ? 6 : 4);
    const Header known = index == 0 ? Header{} : entry(index);
    const Text name = index == 0 ? read_text() : Text{known.line.first(known.name_size)};
    const Text value = read_text();
    Writer line{memo_.scratch(2 * (name.bytes.size() + value.bytes.size()) + 2)};
    const auto put = [&](const Text& text) {
      if (!text.is_coded) return line.put(text.bytes);
      if (!decode_huffman(text.bytes, line)) fault_ = Fault::malformed;
    };
    put(name);
    const u32 name_size = line.size;
    line.put(literal<": ">());
    put(value);
    if (fault_ == Fault::malformed || fault_ == Fault::integer_overflow) return {};
    if (is_indexed) insert({line.written(), name_size});
    return name_size == 0 ? Bytes{} : line.written();
  }

  BALEEN_HD void insert(const Header& header) {
    Writer out{memo_.extend(table_, header.line.size() + trailer_size)};
    out.put(header.line);
    out.put_big_endian(header.name_size, 4);
    out.put_big_endian(header.line.size(), 4);
    state_.size += header.line.size() + overhead;
    evict();
  }

  // The oldest can be found only from the newest.
  BALEEN_HD BALEEN_OUTLINE void evict() {
    if (state_.size <= state_.limit) return;
    has_overflowed_ = state_.is_capped;
    Bytes rest = table_.bytes();
    for (state_.size = 0; rest.size() >= trailer_size;) {
      const u32 size = Cursor{rest.from(rest.size() - 4)}.be32();
      if (u64{state_.size} + size + overhead > state_.limit) break;
      state_.size += size + overhead;
      rest = rest.first(rest.size() - lesser(rest.size(), trailer_size + size));
    }
    memo_.drop_front(table_, rest.size());
  }

  Memo& memo_;
  Memo::Entry& table_;
  State& state_;
  u32 largest_table_;
  Cursor in_;
  Fault fault_ = Fault::none;
  bool has_overflowed_ = false;
};

}  // namespace baleen::http2
