#pragma once

#include "base/json_writer.hpp"
#include "output/output_settings.hpp"

namespace baleen::eve {

// The members that describe the first certificate of a chain, which is the body of a Certificate message.
void put_certificate_members(JsonWriter& out, Bytes message, const EveTlsSettings& settings);

// `certificate` and `chain`, in base64.
void put_certificate_bytes(JsonWriter& out, Bytes message, bool with_first, bool with_chain);

}  // namespace baleen::eve
