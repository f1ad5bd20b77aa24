#pragma once

#include "rules/sets/address_map_builder.hpp"
#include "rules/sets/data_files.hpp"
#include "rules/sets/set_settings.hpp"

namespace baleen {

constexpr u16 highest_reputation = 127;

// The addresses of each category, by its short name. A line that cannot be used is named in a notice.
// Throws Error if a file cannot be read.
std::map<std::string, AddressMap> write_reputations(const SetSettings& settings, DataFiles& files,
                                                    std::vector<std::string>& notices, ImageBuilder& image);

}  // namespace baleen
