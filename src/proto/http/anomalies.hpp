#pragma once

#include "base/anomaly.hpp"
#include "base/hash.hpp"
#include "proto/http/files.hpp"

namespace baleen::http {

// Reads a message once more, for what the parser let pass.
class Audit {
 public:
  BALEEN_HD Audit(const HttpSettings& settings, Heap heap, bool to_server, Anomalies& found)
      : settings_{settings}, heap_{heap}, to_server_{to_server}, found_{found} {}

  BALEEN_HD BALEEN_OUTLINE void check(const Message& message, Bytes body) {
    Bytes head = message.wire.first(message.head_size);
    if (head.empty() || (message.milestones & (milestone::head | milestone::complete)) == 0) return;
    const Bytes first_line = take_line(head);
    to_server_ ? check_request_line(first_line) : check_status_line(first_line);
    check_headers(head);
    if (to_server_) check_host();
    if (settings_.audits_thoroughly) check_names(head);
    found_.note(http_unable_to_match_response_to_request, (message.marks & mark::unrequested) != 0);
    found_.note(http_100_continue_already_seen, (message.marks & mark::continues_again) != 0);
    if ((message.milestones & milestone::complete) == 0) return;
    found_.note(http_gzip_decompression_failed, (message.marks & mark::corrupt) != 0);
    if (is_chunked_) check_chunks(message.wire.from(message.head_size));
    found_.note(Anomaly::http_request_body_unexpected,
                to_server_ && !is_chunked_ && !has_length_ && message.body.size > 0);
    if (settings_.audits_thoroughly && !body.empty()) check_files(body);
  }

 private:
  using enum Anomaly;

  static constexpr u32 longest_field = 18'000;

  BALEEN_HD bool note(Anomaly in_request, Anomaly in_response, bool holds) {
    return found_.note(to_server_ ? in_request : in_response, holds);
  }

  BALEEN_HD void check_request_line(Bytes line) {
    const RequestLine request = split_request_line(line);
    found_.note(http_request_line_leading_whitespace, !line.empty() && is_space(line[0]));
    found_.note(http_request_field_too_long, line.size() > longest_field);
    for (const u8* at = request.method.end(); !request.target.empty() && at < request.target.data(); ++at)
      found_.note(http_method_delim_non_compliant, *at != ' ');
    for (const u8* at = request.target.end(); !request.protocol.empty() && at < request.protocol.data(); ++at)
      found_.note(http_uri_delim_non_compliant, *at != ' ');
    found_.note(http_request_line_missing_protocol, request.protocol.empty());
    is_version_1_1_ = equal(request.protocol, literal<"HTTP/1.1">());
    is_connect_ = equal(request.method, literal<"CONNECT">());
    const Target target = split_target(request.target);
    authority_ = is_connect_ && !starts_with(request.target, literal<"/">()) ? request.target : target.authority;
    carrier_ = {true, request.method};
    path_size_ = target.path.size();
    found_.note(http_double_encoded_uri, (settings_.double_decode_path && is_encoded_twice(target.path)) ||
                                             (settings_.double_decode_query && is_encoded_twice(target.rest)));
  }

  BALEEN_HD bool is_encoded_twice(Bytes text) const {
    if (find_byte(text, '%') == text.size()) return false;
    Writer once{scratch_in(heap_, text.size())};
    percent_decode(text, once);
    Writer twice{once.buffer};
    percent_decode(once.written(), twice);
    return twice.size < once.size;
  }

  BALEEN_HD void check_status_line(Bytes line) {
    const StatusLine status = split_status_line(line);
    is_version_1_1_ = equal(status.protocol, literal<"HTTP/1.1">());
    found_.note(http_response_invalid_protocol, !is_version_1_1_ && !equal(status.protocol, literal<"HTTP/1.0">()) &&
                                                    !equal(status.protocol, literal<"HTTP/0.9">()));
    const u64 code = first_number(status.code, 10);
    found_.note(http_response_invalid_status, status.code.size() != 3 || code < 100 || code > 999);
  }

  BALEEN_HD void check_headers(Bytes block) {
    u32 lines = 0;
    for (Bytes line; !(line = take_line(block)).empty(); ++lines) {
      note(http_request_field_too_long, http_response_field_too_long, line.size() > longest_field);
      if (is_space(line[0])) {
        if (!note(http_invalid_request_field_folding, http_invalid_response_field_folding, lines == 0)) continue;
      }
      if (!note(http_request_field_missing_colon, http_response_field_missing_colon,
                find_byte(line, ':') == line.size() || (to_server_ && line[0] == ':')))
        check_header(split_header(line));
    }
    note(http_request_too_many_headers, http_response_too_many_headers, lines > most_headers);
    note(http_invalid_content_length_field_in_request, http_invalid_content_length_field_in_response,
         has_length_ && length_ == not_a_number && !is_chunked_);
    found_.note(http_response_chunked_old_proto, !to_server_ && is_chunked_ && !is_version_1_1_);
  }

  BALEEN_HD void check_header(const Header& header) {
    const auto is_named = [&](Bytes name) { return equal_nocase(header.name, name); };
    const auto is_led_by = [&](Bytes word) { return starts_with_nocase(header.value, word); };
    if (is_named(literal<"content-length">())) {
      const u64 length = first_number(header.value, 10);
      note(http_duplicate_content_length_field_in_request, http_duplicate_content_length_field_in_response,
           has_length_ && length != length_);
      if (!has_length_) length_ = length;
      has_length_ = true;
    } else if (is_named(literal<"transfer-encoding">())) {
      is_chunked_ = is_chunked_ || contains_nocase(header.value, literal<"chunked">());
      found_.note(http_invalid_transfer_encoding_value_in_request, to_server_ && !is_chunked_);
      found_.note(http_response_abnormal_transfer_encoding,
                  !to_server_ && is_chunked_ && !equal_nocase(header.value, literal<"chunked">()));
      count_codings(header.value);
    } else if (is_named(literal<"content-encoding">())) {
      count_codings(header.value);
      found_.note(http_abnormal_ce_header, !are_usual_codings(header.value));
    } else if (is_named(literal<"content-range">())) {
      found_.note(http_range_invalid, !to_server_ && !is_content_range(header.value));
    } else if (is_named(literal<"content-disposition">())) {
      carrier_.disposition = header.value;
    } else if (is_named(literal<"content-type">())) {
      carrier_.content_type = header.value;
      found_.note(http_response_multipart_byteranges, !to_server_ && is_led_by(literal<"multipart/byteranges">()));
    } else if (to_server_ && is_named(literal<"authorization">())) {
      found_.note(http_request_auth_unrecognized,
                  !is_led_by(literal<"basic">()) && !is_led_by(literal<"digest">()) && !is_led_by(literal<"bearer">()));
    } else if (to_server_ && is_named(literal<"host">())) {
      if (!found_.note(http_request_header_host_invalid, has_host_)) host_ = header.value;
      has_host_ = true;
    }
  }

  BALEEN_HD void count_codings(Bytes list) {
    for_each_coding(list,
                    [&](ContentCoding /*coding*/) { found_.note(http_too_many_encoding_layers, ++codings_ > 2); });
  }

  // Suricata also decodes br and lzma. Here the event says why such a body is not inspected.
  BALEEN_HD static bool are_usual_codings(Bytes list) {
    const Bytes usual = literal<" gzip x-gzip deflate x-deflate inflate identity none ">();
    for (u32 comma = 0; !list.empty(); list = list.from(comma + 1)) {
      comma = find_byte(list, ',');
      const Bytes coding = trim(list.first(comma));
      Bytes rest = trim_front(usual);
      while (!rest.empty() && !equal_nocase(first_word(rest), coding)) rest = rest.from(first_word(rest).size() + 1);
      if (rest.empty() && !coding.empty()) return false;
    }
    return true;
  }

  // Names are compared by their hashes, in a table that is at most half full.
  BALEEN_HD BALEEN_OUTLINE void check_names(Bytes block) {
    const Span<u64> table = scratch_in<u64>(heap_, 2 * lesser(block.size() / 8 + 8, most_headers));
    for (u64& slot : table) slot = 0;
    Bytes line;
    for (u32 room = table.size() / 2; room > 0 && !(line = take_line(block)).empty();) {
      if (is_space(line[0])) continue;
      u64 hash = 1;
      for (const u8 byte : split_header(line).name) {
        hash = hash_word(hash, to_lower(byte));
        found_.note(http_request_header_invalid, to_server_ && !is_token_byte(byte));
      }
      u32 at = static_cast<u32>(hash >> 32) % table.size();
      while (table[at] != 0 && table[at] != hash) at = (at + 1) % table.size();
      room -= note(http_request_header_repetition, http_response_header_repetition, table[at] != 0) ? 0 : 1;
      table[at] = hash;
    }
  }

  BALEEN_HD static bool is_token_byte(u8 byte) {  // RFC 9110, section 5.6.2
    const Bytes delimiters = literal<"\"(),/:;<=>?@[\\]{}">();
    return byte > ' ' && byte < 0x7f &&
           (is_upper(byte & ~0x20) || byte == '-' || find_byte(delimiters, byte) == delimiters.size());
  }

  BALEEN_HD BALEEN_OUTLINE void check_files(Bytes body) {
    constexpr u32 longest_name = 4096;
    const Bytes boundary = to_server_ ? multipart_boundary(carrier_.content_type) : Bytes{};
    if (boundary.empty()) {
      return carrier_.for_each_file(body, [&](const File& file) {
        found_.note(http_file_name_too_long, greater(file.given_name.size(), path_size_) > longest_name);
      });
    }
    for_each_part(body, boundary, [&](const Part& part) {
      found_.note(http_multipart_invalid_header, part.has_stray_line);
      found_.note(http_multipart_no_filedata, !part.file_name.empty() && part.content.empty() && part.is_closed);
    });
  }

  // Labels of letters, digits, hyphens and underscores, or an IPv6 address in brackets.
  BALEEN_HD static bool is_host(Bytes name) {
    const bool bracketed = name.size() > 2 && name[0] == '[' && name.back() == ']';
    u32 label_size = 0;
    for (const u8 byte : bracketed ? name.slice(1, name.size() - 2) : name) {
      const bool fits = bracketed ? digit_value(byte) < 16 || byte == ':' || byte == '.'
                                  : is_digit(byte) || is_upper(byte & ~0x20) || byte == '-' || byte == '_' ||
                                        (byte == '.' && label_size > 0);
      label_size = byte == '.' ? 0 : label_size + 1;
      if (!fits || label_size > 63) return false;
    }
    return !name.empty() && name.size() <= 255;
  }

  BALEEN_HD static bool is_authority(Bytes text) {
    const Bytes host = without_port(text);
    const Bytes port = trim(trim_front(text.from(host.size())).from(1));
    bool is_numeric = !port.empty();
    for (const u8 byte : port) is_numeric = is_numeric && is_digit(byte);
    return is_host(host) && (host.size() == text.size() || (is_numeric && first_number(port, 10) - 1 < 0xffff));
  }

  BALEEN_HD void check_host() {
    found_.note(http_missing_host_header, !has_host_ && is_version_1_1_ && !is_connect_);
    found_.note(http_request_header_host_invalid, has_host_ && !is_authority(host_));
    if (authority_.empty()) return;
    found_.note(http_request_uri_host_invalid, !is_authority(authority_));
    found_.note(http_host_header_ambiguous, has_host_ && !equal_nocase(without_port(host_), without_port(authority_)));
  }

  BALEEN_HD void check_chunks(Bytes wire) {
    while (find_byte(wire, '\n') < wire.size()) {
      const Bytes line = take_line(wire);
      if (line.empty()) continue;
      const u64 size = chunk_size_of(line);
      if (note(http_invalid_request_chunk_len, http_invalid_response_chunk_len, size == not_a_number)) return;
      note(http_request_chunk_extension, http_response_chunk_extension, find_byte(line, ';') < line.size());
      if (size == 0 || size >= wire.size()) return;
      wire = wire.from(static_cast<u32>(size));
      take_line(wire);
    }
  }

  const HttpSettings& settings_;
  Heap heap_;
  bool to_server_;
  Anomalies& found_;
  Bytes authority_;
  Bytes host_;
  FileCarrier carrier_;
  u64 length_ = 0;
  u32 path_size_ = 0;
  u32 codings_ = 0;
  bool is_version_1_1_ = false;
  bool is_connect_ = false;
  bool is_chunked_ = false;
  bool has_length_ = false;
  bool has_host_ = false;
};

}  // namespace baleen::http
