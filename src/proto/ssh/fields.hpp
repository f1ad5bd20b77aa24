#pragma once

#include "proto/dialogue/notes.hpp"

namespace baleen::ssh {

namespace field {
constexpr Field version = own_field(0);
constexpr Field software = own_field(1);
constexpr Field hassh = own_field(2);
constexpr Field hassh_string = own_field(3);
constexpr Field record = own_field(4);
constexpr Field record_header = own_field(5);
constexpr Field record_data = own_field(6);
}  // namespace field

enum class Event : u8 { invalid_banner, long_banner, invalid_record, long_kex_record };

namespace option {
constexpr u32 hassh = 0;
constexpr u32 inspects_encrypted = 1;
}  // namespace option

}  // namespace baleen::ssh
