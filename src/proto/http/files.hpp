#pragma once

#include "proto/http/multipart.hpp"
#include "proto/http/uri.hpp"

// The files that bodies carry, as both rules and logs see them.
namespace baleen::http {

struct File {
  Bytes given_name;  // empty: it goes by its request's path
  u32 offset;        // in the body
  u32 size;
  bool ends_with_body;  // or else with a delimiter, which shows that it is whole
};

// From a Content-Disposition (RFC 6266).
BALEEN_HD inline Bytes disposition_name(Bytes header) {
  const Bytes key = literal("filename=");
  const Bytes value = trim_front(header.from(find_bytes(header, key, true) + key.size()));
  if (starts_with(value, literal("\""))) return value.from(1).first(find_byte(value.from(1), '"'));
  return trim(value.first(lesser(find_byte(value, ';'), find_byte(value, '\n'))));
}

// scratch(size) gives room for it.
template <class Scratch>
BALEEN_HD Bytes name_by_path(const RequestLine& request, const Scratch& scratch) {
  const Bytes path = split_target(request.target).path;
  return normalise_uri({{}, path}, {}, scratch(path.size()));
}

// What a message's head says of the files in its body.
struct FileCarrier {
  bool is_request = false;
  Bytes method;
  Bytes content_type;
  Bytes disposition;

  // Calls visit(file). A body that is no form is one file, even if it is empty.
  template <class Visit>
  BALEEN_HD void for_each_file(Bytes body, const Visit& visit) const {
    if (is_request && !equal(method, literal("POST")) && !equal(method, literal("PUT"))) return;
    const Bytes boundary = is_request ? multipart_boundary(content_type) : Bytes{};
    if (boundary.empty())
      return visit(File{is_request ? Bytes{} : disposition_name(disposition), 0, body.size(), true});
    for_each_uploaded_file(body, boundary, [&](Bytes head, u32 offset, u32 size) {
      visit(File{disposition_name(head), offset, size, offset + size == body.size()});
    });
  }
};

}  // namespace baleen::http
