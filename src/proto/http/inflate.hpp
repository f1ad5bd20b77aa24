#pragma once

#include "base/span.hpp"
#include "proto/http/inflate_blocks.hpp"

namespace baleen {

enum class Compression : u8 { gzip, deflate };  // HTTP's content codings.

namespace inflation {

constexpr u32 deflate_method = 8;
constexpr u32 gzip_trailer_size = 8;
constexpr u64 highest_ratio = 1032;

BALEEN_HD inline bool has_gzip_magic(Bytes input) { return input.size() >= 2 && input[0] == 0x1f && input[1] == 0x8b; }

BALEEN_HD inline Bytes after_zero_byte(Bytes text) {
  u32 length = 0;
  while (length < text.size() && text[length] != 0) ++length;
  return text.from(length + 1);
}

// RFC 1952. A header that is cut leaves nothing.
BALEEN_HD inline Bytes after_gzip_header(Bytes input) {
  constexpr u32 fixed_size = 10, has_crc = 2, has_extra = 4, has_name = 8, has_comment = 16;
  if (input.size() < fixed_size) return {};
  const u32 flags = input[3];
  Bytes rest = input.from(fixed_size);
  if (flags & has_extra) rest = rest.size() < 2 ? Bytes{} : rest.from(2 + (rest[0] | rest[1] << 8));
  if (flags & has_name) rest = after_zero_byte(rest);
  if (flags & has_comment) rest = after_zero_byte(rest);
  return rest.from(flags & has_crc ? 2 : 0);
}

// RFC 1950, without a preset dictionary.
BALEEN_HD inline bool has_zlib_header(Bytes input) {
  constexpr u32 max_window_code = 7, has_dictionary = 0x20;
  return input.size() >= 2 && (input[0] & 15) == deflate_method && input[0] >> 4 <= max_window_code &&
         !(input[1] & has_dictionary) && (input[0] << 8 | input[1]) % 31 == 0;
}

// A raw stream passes for zlib only if it opens with a stored block whose padding bits are set.
BALEEN_HD inline bool opens_with_stored_block(Bytes input) {
  return input.size() >= 5 && (input[0] & 6) == 0 && (input[1] ^ input[3]) == 0xff && (input[2] ^ input[4]) == 0xff;
}

}  // namespace inflation

// Servers mislabel their bodies, so each coding accepts gzip, zlib and raw deflate; `declared` settles the one case
// that can be read in two ways. All that could be decoded before a fault is in the output. Checksums are not verified,
// and only a gzip member may follow another. Time is linear in the input plus the output.
// A team shares the work if it has inflation::TeamDecoder::most_marks of scratch.
BALEEN_HD BALEEN_OUTLINE inline Inflated inflate(Compression declared, Bytes input, Span<u8> output,
                                                 InflateTables& tables, Team team = {}, Span<u16> marks = {}) {
  if (input.size() == 1 && input[0] == 0x1f) return {0, InflateEnd::input_cut};
  const bool is_gzip = inflation::has_gzip_magic(input);
  if (inflation::has_zlib_header(input) &&
      (declared != Compression::deflate || !inflation::opens_with_stored_block(input)))
    input = input.from(2);
  for (u32 size = 0;;) {
    if (is_gzip && input.size() > 2 && input[2] != inflation::deflate_method) return {size, InflateEnd::corrupt};
    inflation::BlockDecoder decoder{is_gzip ? inflation::after_gzip_header(input) : input, output.from(size), tables,
                                    team, marks};
    const Inflated member = decoder.run();
    size += member.size;
    input = decoder.unread().from(inflation::gzip_trailer_size);
    if (!is_gzip || member.end != InflateEnd::stream_end || !inflation::has_gzip_magic(input))
      return {size, member.end};
  }
}

}  // namespace baleen
