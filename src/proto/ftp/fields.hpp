#pragma once

#include "proto/dialogue/notes.hpp"

namespace baleen::ftp {

namespace field {
constexpr Field command = own_field(0);
constexpr Field argument = own_field(1);
constexpr Field reply = own_field(2);
constexpr Field reply_code = own_field(3);
constexpr Field data_port = own_field(4);
constexpr Field is_active = own_field(5);
constexpr Field was_answered = own_field(6);
constexpr Field bounce = own_field(7);
constexpr Field transfer = own_field(8);  // of a data connection
constexpr Field command_is_cut = log_tag(0);
constexpr Field reply_is_cut = log_tag(1);
constexpr Field parent_flow = log_tag(2);
}  // namespace field

enum class Event : u8 {
  request_command_too_long,
  response_command_too_long,
  too_many_transactions,
  file_before_port,
  file_without_name,
  too_many_preliminary_responses,
};

namespace option {
constexpr u32 longest_line = 0;
constexpr u32 most_transactions = 1;
}  // namespace option

// The commands that use a data connection. The first four move a file.
enum class Transfer : u8 { retr, stor, appe, stou, nlst, list, mlsd, none };

}  // namespace baleen::ftp
