#include "output/json_writer.hpp"

#include <algorithm>

namespace baleen {
namespace {

bool needs_no_escape(u8 byte) { return byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\'; }

bool is_utf8(Bytes bytes) {  // RFC 3629
  for (u32 at = 0; at < bytes.size();) {
    const u8 lead = bytes[at++];
    if (lead < 0x80) continue;
    const u32 more = lead >= 0xf0 ? 3 : (lead >= 0xe0 ? 2 : 1);
    if (lead < 0xc2 || lead > 0xf4 || at + more > bytes.size()) return false;
    u32 code = lead & 0x3fU >> more;
    for (const u8 byte : bytes.slice(at, more)) {
      if (byte >> 6 != 2) return false;
      code = code << 6 | (byte & 0x3f);
    }
    at += more;
    const bool is_overlong = more > 1 && code < (more == 2 ? 0x800U : 0x10000U);
    if (is_overlong || code >> 11 == 0xd800 >> 11 || code > 0x10ffff) return false;
  }
  return true;
}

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
