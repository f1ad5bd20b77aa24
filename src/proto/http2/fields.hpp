#pragma once

#include "proto/http/fields.hpp"
#include "proto/http2/notes.hpp"

namespace baleen::http2 {

// Makes the buffers of HTTP from a stream's headers. As in Suricata, the pseudo-headers count among the others.
template <class Sink>
class FieldExtractor {
 public:
  BALEEN_HD FieldExtractor(const Extraction& job, bool to_server, Sink& sink)
      : job_{job}, to_server_{to_server}, way_{direction::of_side(to_server ? 0 : 1)}, sink_{sink} {}

  BALEEN_HD BALEEN_OUTLINE void extract(const Message& message, Bytes body) {
    notes_ = {message.wire};
    add(Field::http_protocol, literal<"HTTP/2">());
    if (!to_server_) add(Field::http_status_message, {});
    if (to_server_ && message.body_field == Field::file_data && !body.empty()) {
      const u32 from = message.body.window_from;
      sink_.add(Field::http_request_body, FieldValue{body.from(from), message.body.base + from});
    }
    if (!notes_.has(field::header, way_)) return;
    add_headers();
    to_server_ ? add_request() : add_response();
  }

 private:
  BALEEN_HD void add(Field field, Bytes bytes) { sink_.add(field, FieldValue{bytes}); }
  BALEEN_HD Bytes value_of(Bytes name) const { return find_header(notes_, way_, name); }

  BALEEN_HD void add_headers() {
    Writer text{job_.scratch(notes_.bytes.size())};
    Writer names{job_.scratch(notes_.bytes.size() + 4)};
    FieldSet seen;
    notes_.for_each(field::header, way_, [&](Bytes line) {
      const http::Header header = split_header(line);
      const Field field = http::field_of_header(header.name, to_server_);
      add(to_server_ ? Field::http_each_request_header : Field::http_each_response_header, line);
      add(field::header_name, header.name);
      names.put(literal<"\r\n">());
      names.put(header.name);
      if (field != Field::count && field != Field::http_host_raw && !seen.has(field)) {
        seen.add(field);
        add_joined(field);
      }
      if (field == Field::http_cookie) return;
      text.put(line);
      text.put(literal<"\r\n">());
    });
    names.put(literal<"\r\n\r\n">());
    add(Field::http_header_names, names.written());
    add(Field::http_headers, text.written());
    if (!job_.wanted.has(Field::http_headers_raw)) return;
    Writer raw{job_.scratch(notes_.bytes.size())};
    notes_.for_each(field::header, way_, [&](Bytes line) {
      raw.put(line);
      raw.put(literal<"\r\n">());
    });
    add(Field::http_headers_raw, raw.written());
  }

  // The values of all headers that make the field.
  BALEEN_HD BALEEN_OUTLINE void add_joined(Field wanted) {
    if (!job_.wanted.has(wanted)) return;
    Writer values{job_.scratch(notes_.bytes.size())};
    notes_.for_each(field::header, way_, [&](Bytes line) {
      const http::Header header = split_header(line);
      if (http::field_of_header(header.name, to_server_) != wanted) return;
      if (values.size > 0) values.put(literal<", ">());
      values.put(header.value);
    });
    add(wanted, values.written());
  }

  BALEEN_HD void add_request() {
    const Bytes method = value_of(literal<":method">());
    const Bytes path = value_of(literal<":path">());
    add(Field::http_method, method);
    add(Field::http_uri_raw, path);
    add(Field::http_uri, path);  // Suricata does not normalise it
    add_line(Field::http_request_line, method, path, literal<" HTTP/2\r\n">());
    Bytes host = value_of(literal<":authority">());
    if (host.empty()) host = value_of(literal<"host">());
    if (host.empty()) return;
    add(Field::http_host_raw, host);
    if (const u32 at_sign = find_byte(host, '@'); at_sign < host.size()) host = host.from(at_sign + 1);
    Writer lowered{job_.scratch(host.size())};
    for (const u8 byte : http::without_port(host)) lowered.put(to_lower(byte));
    add(Field::http_host, lowered.written());
  }

  BALEEN_HD void add_response() {
    const Bytes status = value_of(literal<":status">());
    add(Field::http_status_code, status);
    add_line(Field::http_response_line, literal<"HTTP/2">(), status, literal<"\r\n">());
  }

  BALEEN_HD void add_line(Field field, Bytes first, Bytes second, Bytes end) {
    if (!job_.wanted.has(field)) return;
    Writer line{job_.scratch(first.size() + 1 + second.size() + end.size())};
    line.put(first);
    line.put(' ');
    line.put(second);
    line.put(end);
    add(field, line.written());
  }

  const Extraction& job_;
  bool to_server_;
  u8 way_;
  Sink& sink_;
  Notes notes_;
};

}  // namespace baleen::http2
