#pragma once

#include "base/types.hpp"

namespace baleen {

enum class AppProtocol : u8 { unknown, failed, http, dns, tls };

// How far a message has come. A field can be inspected from its milestone on.
namespace milestone {
constexpr u8 opening = 1;   // HTTP: the first line. TLS: the hello
constexpr u8 head = 2;      // HTTP: the headers. TLS: the certificates
constexpr u8 body = 4;      // reached again with each window of the body
constexpr u8 complete = 8;  // nothing more of it will be inspected
}  // namespace milestone

// The named parts of traffic that rules can inspect. Numbers are big-endian.
enum class Field : u8 {
  payload,
  stream,          // a chunk of the stream, or else a payload that is part of none
  message_stream,  // a message as it was sent
  ipv4_header,
  ipv6_header,
  tcp_header,
  udp_header,
  http_method,
  http_uri,
  http_uri_raw,
  http_protocol,
  http_request_line,
  http_response_line,
  http_status_code,
  http_status_message,
  http_headers,
  http_headers_raw,
  http_header_names,
  http_each_request_header,
  http_each_response_header,
  http_start,
  http_host,
  http_host_raw,
  http_user_agent,
  http_cookie,
  http_referer,
  http_accept,
  http_accept_encoding,
  http_accept_language,
  http_connection,
  http_content_type,
  http_content_length,
  http_location,
  http_server,
  http_request_body,
  file_data,
  dns_opcode,
  dns_response_code,
  dns_question_name,
  dns_answer_name,
  dns_authority_name,
  dns_additional_name,
  dns_any_name,
  tls_version,
  tls_random,
  tls_random_time,
  tls_random_bytes,
  tls_server_name,
  ja3_string,  // JA3S on the way to the client
  ja3_hash,
  tls_certificate,
  tls_chain_length,
  tls_subject,
  tls_issuer,
  tls_serial,
  tls_fingerprint,
  tls_alternative_name,
  count,
};

constexpr u32 field_count = static_cast<u32>(Field::count);

struct FieldSet {
  static_assert(field_count <= 64);
  u64 bits = 0;

  BALEEN_HD bool has(Field field) const { return (bits >> static_cast<u32>(field) & 1) != 0; }
  BALEEN_HD void add(Field field) { bits |= u64{1} << static_cast<u32>(field); }
};

}  // namespace baleen
