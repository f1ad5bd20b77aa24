#pragma once

#include "proto/dialogue/notes.hpp"
#include "proto/http/syntax.hpp"

namespace baleen::http2 {

// Each is noted for the direction that sent it.
namespace field {
constexpr Field frame_type = own_field(0);
constexpr Field error = own_field(1);
constexpr Field priority = own_field(2);
constexpr Field window = own_field(3);
constexpr Field table_size = own_field(4);
constexpr Field setting = own_field(5);  // its number in two bytes, and its value in four
constexpr Field header_name = own_field(6);
constexpr Field frame = own_field(7);
constexpr Field frame_header = own_field(8);
constexpr Field frame_data = own_field(9);
constexpr Field header = log_tag(0);  // as "name: value"
constexpr Field stream = log_tag(1);
}  // namespace field

enum class Event : u8 {
  invalid_client_magic,
  invalid_header,
  invalid_frame_length,
  header_integer_overflow,
  too_many_streams,
  authority_host_mismatch,
  userinfo_in_uri,
  data_stream_zero,
  invalid_frame_data,
  long_frame_data,
  stream_id_reuse,
  continuation_without_headers,
  invalid_range,
  too_many_headers,
  header_table_overflow,
};

namespace option {
constexpr u32 most_streams = 0;
constexpr u32 largest_table = 1;
}  // namespace option

// A name may start with a colon.
BALEEN_HD inline http::Header split_header(Bytes line) {
  const u32 end = find_bytes(line, literal<": ">(), false, 1);
  return {line.first(end), line.from(end + 2)};
}

// Of the last with that name, which is in small letters.
BALEEN_HD BALEEN_OUTLINE inline Bytes find_header(Notes notes, u8 way, Bytes name) {
  Bytes found;
  notes.for_each(field::header, way, [&](Bytes line) {
    if (starts_with_nocase(line, name) && starts_with(line.from(name.size()), literal<": ">()))
      found = line.from(name.size() + 2);
  });
  return found;
}

}  // namespace baleen::http2
