#pragma once

#include "proto/http/syntax.hpp"

namespace baleen::http {

// The boundary that a Content-Type value names, or nothing (RFC 7578).
BALEEN_HD inline Bytes multipart_boundary(Bytes content_type) {
  const Bytes key = literal("boundary=");
  const Bytes value = content_type.from(find_bytes(content_type, key, true) + key.size());
  if (starts_with(value, literal("\""))) return value.from(1).first(find_byte(value.from(1), '"'));
  return trim(value.first(find_byte(value, ';')));
}

// Where the next line that opens or closes a part begins.
BALEEN_HD inline u32 find_delimiter(Bytes body, Bytes boundary, u32 from) {
  for (u32 at = from; (at = find_bytes(body, literal("--"), false, at)) < body.size(); ++at) {
    if ((at == 0 || body[at - 1] == '\n') && starts_with(body.from(at + 2), boundary)) return at;
  }
  return body.size();
}

// Calls visit(head, offset, size) for each part that names a file.
template <class Visit>
BALEEN_HD void for_each_uploaded_file(Bytes body, Bytes boundary, const Visit& visit) {
  for (u32 at = find_delimiter(body, boundary, 0); at < body.size();) {
    const u32 next = find_delimiter(body, boundary, at + 2);
    Bytes part = body.first(next).from(at);
    take_line(part);
    bool is_file = false;
    for (Bytes line; !(line = take_line(part)).empty();)
      is_file = is_file || contains_nocase(line, literal("filename="));
    u32 size = part.size();
    if (next < body.size() && size > 0) size -= size > 1 && part[size - 2] == '\r' ? 2 : 1;
    if (is_file && size > 0) visit(body.first(next - part.size()).from(at), next - part.size(), size);
    at = next;
  }
}

}  // namespace baleen::http
