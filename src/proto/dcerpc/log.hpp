#pragma once

#include "proto/description.hpp"

namespace baleen::dcerpc {

// The bytes are in the order of the text.
void put_uuid(JsonWriter& out, Bytes uuid);

// The member `dcerpc`. Suricata lays it out differently within SMB.
void put_call(const Logging& log, bool is_in_smb);

}  // namespace baleen::dcerpc
