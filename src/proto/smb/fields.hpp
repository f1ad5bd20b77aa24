#pragma once

#include "proto/dcerpc/fields.hpp"

namespace baleen::smb {

namespace field {
constexpr Field version = own_field(0);
constexpr Field share = own_field(1);
constexpr Field named_pipe = own_field(2);
constexpr Field user = own_field(3);
constexpr Field domain = own_field(4);
constexpr Field nbss_record = own_field(5);
constexpr Field nbss_header = own_field(6);
constexpr Field nbss_data = own_field(7);
// A whole message, its header and the rest follow each of these.
constexpr Field smb1_frames = own_field(8);
constexpr Field smb2_frames = own_field(11);

constexpr Field command = log_tag(16);
constexpr Field session = log_tag(17);
constexpr Field tree = log_tag(18);
constexpr Field status = log_tag(19);
constexpr Field dos_error = log_tag(20);
constexpr Field dialect = log_tag(21);       // a number
constexpr Field dialect_name = log_tag(22);  // in SMB 1
constexpr Field request = log_tag(23);       // the start of the message
constexpr Field response = log_tag(24);
constexpr Field file_id = log_tag(25);
constexpr Field path = log_tag(26);
constexpr Field new_path = log_tag(27);
constexpr Field share_of_file = log_tag(28);
}  // namespace field

enum class Event : u8 {
  malformed_data,
  request_to_client,
  response_to_server,
  file_overlap,
  too_many_transactions,
  malformed_ntlmssp_request,
  negotiate_malformed_dialects,
  read_request_too_large,
  read_response_too_large,
  write_request_too_large,
  negotiate_max_read_size_too_large,
  negotiate_max_write_size_too_large,
};

namespace option {
constexpr u32 most_transactions = 0;
constexpr u32 longest_read = 1;
constexpr u32 longest_write = 2;
}  // namespace option

namespace kept {
constexpr u8 request = 16;  // that awaits its response
constexpr u8 tree = 17;
constexpr u8 file = 18;
constexpr u8 dialect_name = 128;
constexpr u8 negotiated_sizes = 140;
}  // namespace kept

}  // namespace baleen::smb
