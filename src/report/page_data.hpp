#pragma once

#include "report/log_digest.hpp"

namespace baleen {

// The JSON that the page's script reads. It is valid UTF-8 and has no '<', so nothing in it can end its element.
std::string page_data(const LogDigest& digest, std::string_view log_name);

}  // namespace baleen
