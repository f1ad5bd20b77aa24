#pragma once

#include "proto/dialogue/notes.hpp"

namespace baleen::smtp {

namespace field {
constexpr Field helo = own_field(0);
constexpr Field mail_from = own_field(1);
constexpr Field recipient = own_field(2);
constexpr Field from = own_field(3);
constexpr Field to = own_field(4);
constexpr Field cc = own_field(5);
constexpr Field subject = own_field(6);
constexpr Field date = own_field(7);
constexpr Field message_id = own_field(8);
constexpr Field mailer = own_field(9);
constexpr Field received = own_field(10);
constexpr Field url = own_field(11);
constexpr Field command_line = own_field(12);
constexpr Field response_line = own_field(13);
constexpr Field data = own_field(14);
constexpr Field has_mail = log_tag(0);
constexpr Field header = log_tag(1);  // any of the mail's own, whole
constexpr Field attachment = log_tag(2);
constexpr Field body_md5 = log_tag(3);
}  // namespace field

enum class Event : u8 {
  invalid_reply,
  unable_to_match_reply_with_request,
  bdat_chunk_len_exceeded,
  no_server_welcome_message,
  tls_rejected,
  data_command_rejected,
  mime_long_header_value,
  mime_long_boundary,
  mime_long_filename,
  duplicate_fields,
  unparsable_content,
  truncated_line,
  invalid_pipelined_sequence,
  invalid_bdat,
  failed_protocol_change,
  too_many_recipients,
  max_rcpt_size_exceeded,
  mime_long_header_name,
  mime_long_line,
  mime_long_enc_line,
  mime_invalid_base64,
  mime_invalid_qp,
  mime_max_headers,
  mime_max_urls,
  mime_max_boundaries,
  mime_max_attachments,
};

namespace option {
constexpr u32 decodes_mime = 0;
constexpr u32 decodes_base64 = 1;
constexpr u32 decodes_quoted_printable = 2;
constexpr u32 extracts_urls = 3;
constexpr u32 url_schemes = 4;
constexpr u32 keeps_url_scheme = 5;
constexpr u32 hashes_body = 6;
}  // namespace option

// The kinds of value that its parsers keep.
namespace kept {
constexpr u8 helo = 128;
constexpr u8 awaited_replies = 129;
constexpr u8 line = 130;
constexpr u8 header = 131;
constexpr u8 boundaries = 132;
constexpr u8 file_name = 133;
constexpr u8 audit = 134;
}  // namespace kept

}  // namespace baleen::smtp
