#pragma once

#include <bit>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen::filter {

struct Compiled {
  std::vector<u64> program;  // packed instructions
  std::string refusal;       // libpcap's reason, if there are none
};

// What libpcap makes of an expression for a capture file of this link type and byte order.
Compiled compile_for_file(const std::string& expression, u16 link_type, std::endian order);

}  // namespace baleen::filter
