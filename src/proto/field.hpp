#pragma once

#include "proto/app_protocol.hpp"

namespace baleen {

namespace direction {
constexpr u8 to_server = 1;
constexpr u8 to_client = 2;
constexpr u8 both = 3;

// Side 0 is the true client.
BALEEN_HD constexpr u8 of_side(u32 side) { return side == 0 ? to_server : to_client; }
}  // namespace direction

// How far a message has come. A field can be inspected from its milestone on.
namespace milestone {
constexpr u8 opening = 1;   // HTTP: the first line. TLS: the hello
constexpr u8 head = 2;      // HTTP: the headers. TLS: the certificates
constexpr u8 body = 4;      // reached again with each window of the body
constexpr u8 complete = 8;  // nothing more of it will be inspected
constexpr u8 oddity = 16;   // by itself: bytes that belong to no message, but are to be audited
constexpr u8 record = 32;   // by itself: one record of TLS, or one frame of a dialogue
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
  icmpv4_header,
  icmpv6_header,
  source_address,  // these two belong to messages as much as to packets
  destination_address,
  packet_anomalies,
  message_anomalies,
  app_protocol,        // of a packet's flow
  new_app_protocol,    // the same, but only with the first packet of each side that has one
  first_app_protocol,  // before any STARTTLS, upgrade or tunnel
  http_request_frame,
  http_response_frame,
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
  file_name,
  file_start,  // what libmagic is shown
  file_size_so_far,
  whole_file,  // these two only of a file that was seen whole
  whole_file_size,
  dns_frame,
  dns_record_type,
  dns_opcode,
  dns_response_code,
  dns_question_name,
  dns_answer_name,
  dns_authority_name,
  dns_additional_name,
  dns_any_name,
  tls_record,
  tls_record_header,
  tls_record_data,
  tls_hello_type,
  tls_version,
  tls_random,
  tls_random_time,
  tls_random_bytes,
  tls_server_name,
  tls_application_protocol,
  ja4_hash,
  ja3_string,  // JA3S on the way to the client
  ja3_hash,
  tls_certificate,
  tls_chain_length,
  tls_subject,
  tls_issuer,
  tls_serial,
  tls_fingerprint,
  tls_alternative_name,
  tls_not_before,  // in seconds, as tls::moment_of counts them
  tls_not_after,
  tls_standing,
  rpc_interface,  // its UUID as it is written, and its major version
  rpc_operation,
  rpc_stub,
  first_own,  // each dialogue numbers its own fields from here
  count = first_own + 16,
};

BALEEN_HD constexpr Field own_field(u32 number) {
  return static_cast<Field>(static_cast<u32>(Field::first_own) + number);
}

constexpr u32 longest_file_start = 16 * kib;

constexpr u32 field_count = static_cast<u32>(Field::count);

struct FieldSet {
  static constexpr u32 capacity = 128;
  static_assert(field_count <= capacity);

  u64 words[2] = {};

  BALEEN_HD bool has(Field field) const { return (words[static_cast<u32>(field) / 64] & bit_of(field)) != 0; }
  BALEEN_HD void add(Field field) { words[static_cast<u32>(field) / 64] |= bit_of(field); }
  void add(const FieldSet& other) {
    for (u32 i = 0; i < 2; ++i) words[i] |= other.words[i];
  }

  BALEEN_HD bool has_any(Field first, Field last) const {
    for (auto field = static_cast<u32>(first); field <= static_cast<u32>(last); ++field) {
      if (has(static_cast<Field>(field))) return true;
    }
    return false;
  }
  BALEEN_HD bool has_files() const { return has_any(Field::file_data, Field::whole_file_size); }

 private:
  BALEEN_HD static u64 bit_of(Field field) { return u64{1} << static_cast<u32>(field) % 64; }
};

}  // namespace baleen
