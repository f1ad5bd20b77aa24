#pragma once

#include "proto/description.hpp"

namespace baleen::smb {

void put_members(const Logging& log);

// Whether the log's `types`, if it has any, list its kind.
std::vector<std::string> transaction_types();
bool is_of_listed_type(const Logging& log);

}  // namespace baleen::smb
