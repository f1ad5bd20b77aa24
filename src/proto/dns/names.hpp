#pragma once

#include <optional>
#include <string>

#include "base/types.hpp"

namespace baleen::dns {

// A number that has no name is written as it is.
std::string type_name(u16 type);
std::string response_code_name(u8 code);

// In any letter case.
std::optional<u16> type_named(std::string_view name);

}  // namespace baleen::dns
