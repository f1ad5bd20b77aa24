#pragma once

#include "proto/dialogue/notes.hpp"

namespace baleen::krb5 {

namespace field {
constexpr Field message_type = own_field(0);
constexpr Field error = own_field(1);
constexpr Field client = own_field(2);  // each part of the name
constexpr Field service = own_field(3);
constexpr Field ticket_encryption = own_field(4);
constexpr Field realm = log_tag(0);
constexpr Field encryption = log_tag(1);
constexpr Field failed_request = log_tag(2);
}  // namespace field

enum class Event : u8 { malformed_data, weak_encryption };

// AES and Camellia.
BALEEN_HD constexpr bool is_strong(u64 encryption) {
  return (encryption >= 17 && encryption <= 20) || encryption == 25 || encryption == 26;
}

}  // namespace baleen::krb5
