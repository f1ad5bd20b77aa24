#pragma once

#include "rules/sets/address_map.hpp"
#include "rules/sets/data_files.hpp"

namespace baleen {

// The two letters of an ISO 3166 code as one number.
inline u16 country_number(std::string_view code) {
  return static_cast<u16>(to_upper(static_cast<u8>(code[0])) << 8 | to_upper(static_cast<u8>(code[1])));
}

// The country of each IPv4 address in a MaxMind database. Throws Error.
AddressMap write_countries(const std::filesystem::path& database, DataFiles& files, ImageBuilder& image);

}  // namespace baleen
