#pragma once

#include "proto/dialogue/notes.hpp"

namespace baleen::dcerpc {

// SMB's transactions have these too, and number their own tags after them. A direction tells request from response.
namespace field {
constexpr Field call = log_tag(0);
constexpr Field packet_type = log_tag(1);
constexpr Field binding = log_tag(2);    // the whole packet of a bind, or of its answer
constexpr Field fragments = log_tag(3);  // their number and the size of their stubs, in four bytes each
constexpr Field activity = log_tag(4);   // of datagrams
constexpr Field minor_version = log_tag(5);
}  // namespace field

// Field::rpc_interface, in bytes after its UUID.
constexpr u32 major_version_at = 16;       // the minor one follows
constexpr u32 was_first_fragment_at = 20;  // of its bind
constexpr u32 interface_size = 21;

// Kinds of value, which SMB leaves free.
namespace kept {
constexpr u8 channel = 1;
constexpr u8 context = 2;
constexpr u8 stub = 3;  // of datagrams
}  // namespace kept

}  // namespace baleen::dcerpc
