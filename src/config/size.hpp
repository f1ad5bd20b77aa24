#pragma once

#include <optional>
#include <string_view>

#include "base/types.hpp"

namespace baleen {

// Reads a number of bytes such as 512, 64K, 100kb, 1.5 GiB. As in Suricata, every unit is a power of 1024.
std::optional<u64> parse_size(std::string_view text);

}  // namespace baleen
