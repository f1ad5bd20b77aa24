#pragma once

#include "proto/http/syntax.hpp"

namespace baleen::http {

// The value of a parameter of a header (RFC 9110, section 5.6.6), without its quotes but with its escapes.
BALEEN_HD BALEEN_OUTLINE inline Bytes parameter_of(Bytes header, Bytes name) {
  for (Bytes rest = header; !rest.empty(); rest = rest.from(find_byte(rest, ';') + 1)) {
    const Bytes item = rest.first(find_byte(rest, ';'));
    const u32 equals = find_byte(item, '=');
    if (equals == item.size()) continue;
    const bool is_wanted = equal_nocase(trim(rest.first(equals)), name);
    rest = trim_front(rest.from(equals + 1));
    Bytes value = trim(rest.first(find_byte(rest, ';')));
    if (starts_with(rest, literal<"\"">())) {
      u32 end = 1;
      while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
      value = rest.first(end).from(1);
      rest = rest.from(end);
    }
    if (is_wanted) return value;
  }
  return {};
}

// The boundary that a Content-Type value names, or nothing (RFC 7578). Some clients put a comma before it.
BALEEN_HD inline Bytes multipart_boundary(Bytes content_type) {
  const Bytes name = literal<"boundary">();
  const Bytes proper = parameter_of(content_type, name);
  return proper.empty() ? parameter_of(content_type.from(find_bytes(content_type, name, true)), name) : proper;
}

// Where the next line that opens or closes a part begins.
BALEEN_HD inline u32 find_delimiter(Bytes body, Bytes boundary, u32 from) {
  for (u32 at = from; (at = find_bytes(body, literal<"--">(), false, at)) < body.size(); ++at) {
    if ((at == 0 || body[at - 1] == '\n') && starts_with(body.from(at + 2), boundary)) return at;
  }
  return body.size();
}

struct Part {
  Bytes file_name;
  Bytes content;  // with the line end before the next delimiter
  bool is_closed = false;
  bool has_stray_line = false;  // among its headers
};

template <class Visit>
BALEEN_HD void for_each_part(Bytes body, Bytes boundary, const Visit& visit) {
  for (u32 at = find_delimiter(body, boundary, 0); at < body.size();) {
    const u32 next = find_delimiter(body, boundary, at + 2);
    Part part{{}, body.first(next).from(at), next < body.size()};
    take_line(part.content);
    for (Bytes line; !(line = take_line(part.content)).empty();) {
      const u32 colon = find_byte(line, ':');
      const bool is_disposition = equal_nocase(trim(line.first(colon)), literal<"content-disposition">());
      const bool is_folded = line[0] == ' ' || line[0] == '\t';
      part.has_stray_line = part.has_stray_line || (colon == line.size() && !is_folded && part.is_closed);
      if (part.file_name.empty() && (is_disposition || is_folded))
        part.file_name = parameter_of(is_disposition ? line.from(colon + 1) : line, literal<"filename">());
    }
    part.content = body.slice(next - part.content.size(), part.content.size());
    visit(part);
    at = next;
  }
}

// Calls visit(name, offset, size) for each part that names a file.
template <class Visit>
BALEEN_HD void for_each_uploaded_file(Bytes body, Bytes boundary, const Visit& visit) {
  for_each_part(body, boundary, [&](const Part& part) {
    u32 size = part.content.size();
    if (part.is_closed && size > 0) size -= size > 1 && part.content[size - 2] == '\r' ? 2 : 1;
    if (!part.file_name.empty() && (size > 0 || part.is_closed))
      visit(part.file_name, static_cast<u32>(part.content.data() - body.data()), size);
  });
}

}  // namespace baleen::http
