#pragma once

#include "base/cursor.hpp"
#include "base/search.hpp"
#include "proto/proto_settings.hpp"

namespace baleen::http {

struct Target {
  Bytes authority;  // empty unless the target names a host
  Bytes path;
  Bytes rest;  // the query and the fragment, with their marks
};

BALEEN_HD inline Target split_target(Bytes target) {  // RFC 3986, section 3
  Target parts;
  const u32 colon = target.empty() || target[0] == '/' ? target.size() : find_byte(target, ':');
  if (starts_with(target.from(colon), literal<"://">())) {
    target = target.from(colon + 3);
    u32 end = 0;
    while (end < target.size() && target[end] != '/' && target[end] != '?' && target[end] != '#') ++end;
    parts.authority = target.first(end);
    const u32 at_sign = find_byte(parts.authority, '@');
    if (at_sign < end) parts.authority = parts.authority.from(at_sign + 1);
    target = target.from(end);
  }
  parts.path = target.first(find_byte(target.first(find_byte(target, '?')), '#'));
  parts.rest = target.from(parts.path.size());
  return parts;
}

BALEEN_HD inline Bytes without_port(Bytes authority) {
  if (starts_with(authority, literal<"[">())) return authority.first(find_byte(authority, ']') + 1);
  return trim_back(authority.first(find_byte(authority, ':')));
}

// The number in the first `digits` bytes, or max_u32 unless all are hexadecimal.
BALEEN_HD inline u32 hex_number(Bytes text, u32 digits) {
  u32 value = 0;
  for (u32 i = 0; i < digits; ++i) {
    if (i >= text.size() || digit_value(text[i]) == 16) return max_u32;
    value = value * 16 + digit_value(text[i]);
  }
  return value;
}

// The byte that a server with an 8-bit code page takes a code point for. Full-width forms stand for ASCII.
BALEEN_HD inline u8 narrow(u32 code_point) {
  if (code_point >= 0xff01 && code_point <= 0xff5e) return static_cast<u8>(code_point - 0xfee0);
  return code_point < 0x100 ? static_cast<u8>(code_point) : '?';
}

// The output may be the input's own memory, since it never gets ahead of it.
BALEEN_HD inline void percent_decode(Bytes text, Writer& out) {
  for (u32 at = 0; at < text.size();) {
    const u8 byte = text[at++];
    const bool wide = byte == '%' && at < text.size() && to_lower(text[at]) == 'u';
    const u32 code = byte != '%' ? max_u32 : hex_number(text.from(at + (wide ? 1 : 0)), wide ? 4 : 2);
    out.put(code == max_u32 ? byte : narrow(code));
    if (code != max_u32) at += wide ? 5 : 2;
  }
}

// In place: merges separators and resolves dot segments. Gives the new size.
BALEEN_HD inline u32 resolve_path(Span<u8> path) {
  const auto is_separator = [](u8 byte) { return byte == '/' || byte == '\\'; };
  u32 size = 0;
  for (u32 at = 0; at < path.size();) {
    const bool separated = is_separator(path[at]);
    while (at < path.size() && is_separator(path[at])) ++at;
    u32 end = at;
    while (end < path.size() && !is_separator(path[end])) ++end;
    const Bytes segment = path.slice(at, end - at);
    const bool parent = equal(segment, literal<"..">());
    if (parent || equal(segment, literal<".">())) {
      while (parent && size > 0 && path[size - 1] != '/') --size;
      if (parent && size > 0) --size;
      if (separated && end == path.size()) path[size++] = '/';
      while (!separated && end < path.size() && is_separator(path[end])) ++end;
    } else {
      if (separated) path[size++] = '/';
      for (const u8 byte : segment) path[size++] = byte;
    }
    at = end;
  }
  return size;
}

// The scratch is as long as the target.
BALEEN_HD inline Bytes normalise_uri(const Target& target, const HttpSettings& settings, Span<u8> scratch) {
  Writer out{scratch};
  const auto decode = [&](Bytes text, bool twice) {
    const u32 start = out.size;
    percent_decode(text, out);
    if (!twice) return;
    const Bytes once = out.written().from(start);
    out.size = start;
    percent_decode(once, out);
  };
  decode(target.path, settings.double_decode_path);
  out.size = resolve_path(scratch.first(out.size));
  decode(target.rest, settings.double_decode_query);
  return out.written();
}

}  // namespace baleen::http
