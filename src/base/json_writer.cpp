#include "base/json_writer.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace baleen {
namespace {

bool needs_no_escape(u8 byte) { return byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\'; }

}  // namespace

void JsonWriter::grow(size_t size) { buffer_.resize(2 * (size_ + size)); }

void JsonWriter::put_hex(u8 byte) {
  put(hex_digits[byte >> 4]);
  put(hex_digits[byte & 0x0f]);
}

void JsonWriter::put_escaped(u8 byte) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view spelling = "\"\\bfnrt";
  put('\\');
  if (const size_t at = special.find(static_cast<char>(byte)); at != std::string_view::npos) return put(spelling[at]);
  put("u00");
  put_hex(byte);
}

void JsonWriter::text(Bytes bytes) {
  const Bytes start = bytes.first(static_cast<u32>(std::ranges::find_if_not(bytes, needs_no_escape) - bytes.begin()));
  const Bytes rest = bytes.from(start.size());
  const bool is_text = is_utf8(rest);
  put('"');
  put(text_of(start));
  for (u32 at = 0; at < rest.size(); ++at) {
    const u8 byte = rest[at];
    if (byte >= 0x80 && !is_text) {
      put("\\\\x");
      put_hex(byte);
    } else if (byte == 0xc2 && rest[at + 1] < 0xa0) {  // terminals obey these controls too
      put_escaped(rest[++at]);
    } else {
      byte >= 0x80 || needs_no_escape(byte) ? put(static_cast<char>(byte)) : put_escaped(byte);
    }
  }
  put("\",");
}

void JsonWriter::printable(Bytes bytes) {
  put('"');
  for (const u8 byte : bytes) {
    if (byte == '"' || byte == '\\' || byte == '\r' || byte == '\n') {
      put_escaped(byte);
    } else {
      put(needs_no_escape(byte) ? static_cast<char>(byte) : '.');
    }
  }
  put("\",");
}

void JsonWriter::hex(Bytes bytes, bool with_colons) {
  put('"');
  for (u32 i = 0; i < bytes.size(); ++i) {
    if (with_colons && i > 0) put(':');
    put_hex(bytes[i]);
  }
  put("\",");
}

}  // namespace baleen
