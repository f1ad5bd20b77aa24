#pragma once

#include <optional>
#include <string>

#include "base/types.hpp"

namespace baleen::eve {

// A number that has no name is written as it is.
std::string dns_type_name(u16 type);
std::string dns_response_code_name(u8 code);

// In any letter case.
std::optional<u16> dns_type_named(std::string_view name);

}  // namespace baleen::eve
