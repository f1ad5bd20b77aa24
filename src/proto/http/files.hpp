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
    if (is_request && !equal(method, literal<"POST">()) && !equal(method, literal<"PUT">())) return;
    const Bytes boundary = is_request ? multipart_boundary(content_type) : Bytes{};
    if (boundary.empty())
      return visit(File{is_request ? Bytes{} : parameter_of(disposition, literal<"filename">()), 0, body.size(), true});
    for_each_uploaded_file(body, boundary, [&](Bytes name, u32 offset, u32 size) {
      visit(File{name, offset, size, offset + size == body.size()});
    });
  }
};

}  // namespace baleen::http
