#pragma once

#include "proto/http/files.hpp"
#include "proto/http/header_table.hpp"

namespace baleen::http {

// Field::count if it has none.
BALEEN_HD inline Field field_of_header(Bytes name, bool to_server) {
  if (equal_nocase(name, literal<"connection">())) return Field::http_connection;
  if (equal_nocase(name, literal<"content-type">())) return Field::http_content_type;
  if (equal_nocase(name, literal<"content-length">())) return Field::http_content_length;
  if (!to_server) {
    if (equal_nocase(name, literal<"set-cookie">())) return Field::http_cookie;
    if (equal_nocase(name, literal<"location">())) return Field::http_location;
    return equal_nocase(name, literal<"server">()) ? Field::http_server : Field::count;
  }
  if (equal_nocase(name, literal<"host">())) return Field::http_host_raw;
  if (equal_nocase(name, literal<"user-agent">())) return Field::http_user_agent;
  if (equal_nocase(name, literal<"cookie">())) return Field::http_cookie;
  if (equal_nocase(name, literal<"referer">())) return Field::http_referer;
  if (equal_nocase(name, literal<"accept">())) return Field::http_accept;
  if (equal_nocase(name, literal<"accept-encoding">())) return Field::http_accept_encoding;
  return equal_nocase(name, literal<"accept-language">()) ? Field::http_accept_language : Field::count;
}

template <class Sink>
class FieldExtractor {
 public:
  BALEEN_HD FieldExtractor(const Extraction& job, bool to_server, Sink& sink)
      : job_{job}, to_server_{to_server}, sink_{sink}, carrier_{to_server} {}

  // `body` is the message's body, decoded. `request` starts with the request that a response answers, if that is known.
  BALEEN_HD BALEEN_OUTLINE void extract(const Message& message, Bytes body, Bytes request) {
    if (!request.empty()) request_line_ = take_line(request);
    if ((message.milestones & milestone::complete) != 0)
      add(to_server_ ? Field::http_request_frame : Field::http_response_frame, message.wire);
    Bytes block = message.wire.first(message.head_size);
    if (!block.empty()) {
      const Bytes line = take_line(block);
      to_server_ ? add_request_line(line) : add_status_line(line);
      if (message.milestones != milestone::opening) add_headers(line, block);
    }
    if ((message.milestones & milestone::body) != 0) add_body(message, body);
  }

 private:
  BALEEN_HD void add(Field field, Bytes bytes) { sink_.add(field, FieldValue{bytes}); }
  BALEEN_HD void add_unless_empty(Field field, Bytes bytes) {
    if (!bytes.empty()) add(field, bytes);
  }

  BALEEN_HD void add_request_line(Bytes line) {
    const RequestLine request = split_request_line(line);
    Target target = split_target(request.target);
    if (equal(request.method, literal<"CONNECT">()) && !starts_with(request.target, literal<"/">()))
      target = {request.target};
    add(Field::http_request_line, line);
    add(Field::http_method, request.method);
    add_unless_empty(Field::http_protocol, request.protocol);
    add_unless_empty(Field::http_uri_raw, request.target);
    if (job_.wanted.has(Field::http_uri)) {
      add_unless_empty(Field::http_uri, normalise_uri(target, job_.settings.http, job_.scratch(request.target.size())));
    }
    request_line_ = line;
    carrier_.method = request.method;
    host_ = without_port(target.authority);
  }

  BALEEN_HD void add_status_line(Bytes line) {
    const StatusLine status = split_status_line(line);
    add(Field::http_response_line, line);
    add(Field::http_protocol, status.protocol);
    add_unless_empty(Field::http_status_code, status.code);
    add_unless_empty(Field::http_status_message, status.message);
  }

  BALEEN_HD void add_headers(Bytes first_line, Bytes block) {
    const u32 lines = HeaderTable::line_count(block);
    const u32 text_size = HeaderTable::text_size(block, lines);
    Writer start{job_.scratch(first_line.size() + text_size + 4)};
    if (start.buffer.empty()) return;
    start.put(first_line);
    start.put(literal<"\r\n">());
    const HeaderTable table{block, job_.scratch<Header>(lines), start};
    const Bytes text = start.written().from(first_line.size() + 2);
    start.put(literal<"\r\n">());
    add(Field::http_headers_raw, block);

    const Header* cookie = nullptr;
    for (const Header& header : table.headers()) {
      add(to_server_ ? Field::http_each_request_header : Field::http_each_response_header,
          HeaderTable::line_of(header));
      const Field field = field_of_header(header.name, to_server_);
      if (field == Field::http_cookie) cookie = &header;
      if (field == Field::http_content_type) carrier_.content_type = header.value;
      if (job_.settings.http.names_files && equal_nocase(header.name, literal<"content-disposition">()))
        carrier_.disposition = header.value;
      if (field == Field::http_host_raw && !host_.empty()) continue;
      if (field != Field::count) add(field, header.value);
      if (field == Field::http_host_raw) add_host(without_port(header.value));
    }
    if (!host_.empty()) {
      add(Field::http_host_raw, host_);
      add_host(host_);
    }
    if (table.headers().empty()) return;
    add(Field::http_start, start.written());
    if (job_.wanted.has(Field::http_headers))
      add(Field::http_headers, cookie == nullptr ? text : without(text, *cookie));
    if (job_.wanted.has(Field::http_header_names)) add_names(table.headers());
  }

  BALEEN_HD void add_host(Bytes host) {
    Writer lowered{job_.scratch(host.size())};
    for (const u8 byte : host) lowered.put(to_lower(byte));
    add_unless_empty(Field::http_host, lowered.written());
  }

  BALEEN_HD Bytes without(Bytes text, const Header& header) const {
    const Bytes before = text.first(static_cast<u32>(header.name.data() - text.data()));
    const Bytes after = text.from(before.size() + HeaderTable::line_of(header).size() + 2);
    if (after.empty()) return before;
    Writer out{job_.scratch(before.size() + after.size())};
    out.put(before);
    out.put(after);
    return out.written();
  }

  BALEEN_HD void add_names(Span<const Header> headers) {
    u32 size = 4;
    for (const Header& header : headers) size += header.name.size() + 2;
    Writer out{job_.scratch(size)};
    for (const Header& header : headers) {
      out.put(literal<"\r\n">());
      out.put(header.name);
    }
    out.put(literal<"\r\n\r\n">());
    add(Field::http_header_names, out.written());
  }

  BALEEN_HD void add_body(const Message& message, Bytes body) {
    const u32 window_from = message.body.window_from;
    const auto add_window = [&](Field field, u32 offset, u32 size) {
      const u32 base = greater(offset, window_from) - offset;
      if (base < size) sink_.add(field, FieldValue{body.slice(offset, size).from(base), message.body.base + base});
    };
    if (to_server_) add_window(Field::http_request_body, 0, body.size());
    if (!job_.wanted.has_files()) return;
    const bool starts_body = message.body.base == 0 && (message.head_size > 0 || message.transaction == 0);
    carrier_.for_each_file(body, [&](const File& file) {
      add_window(Field::file_data, file.offset, file.size);
      if (starts_body && (file.size > 0 || !file.ends_with_body) &&
          job_.wanted.has_any(Field::file_name, Field::whole_file_size))
        describe_file(message.body, body, file);
    });
  }

  BALEEN_HD BALEEN_OUTLINE void describe_file(const BodyLayout& layout, Bytes body, const File& file) {
    if (!file.given_name.empty()) {
      add(Field::file_name, file.given_name);
    } else if (!request_line_.empty() && job_.wanted.has(Field::file_name)) {
      add(Field::file_name,
          name_by_path(split_request_line(request_line_), [&](u32 size) { return job_.scratch(size); }));
    }
    add(Field::file_start, body.slice(file.offset, file.size).first(longest_file_start));
    job_.add_number(sink_, Field::file_size_so_far, file.size, 4);
    const HttpSettings& settings = job_.settings.http;
    const bool is_cut = !layout.is_whole || body.size() >= (to_server_ ? settings.request : settings.response).limit;
    if (file.ends_with_body && is_cut) return;
    add(Field::whole_file, body.slice(file.offset, file.size));
    job_.add_number(sink_, Field::whole_file_size, file.size, 4);
  }

  const Extraction& job_;
  bool to_server_;
  Sink& sink_;
  FileCarrier carrier_;
  Bytes request_line_;
  Bytes host_;  // from the request's target, which overrides the header
};

}  // namespace baleen::http
