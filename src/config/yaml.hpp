#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/node.hpp"

namespace baleen::config {

// As in Suricata, a key that is defined again loses all that it held; a dotted key replaces only its last part.
// Included files are looked for in `include_folder`. Both throw Error. The first gives all the files that it read.
std::vector<std::filesystem::path> merge_yaml_file(Node& into, const std::filesystem::path& file,
                                                   const std::filesystem::path& include_folder);
void merge_yaml_text(Node& into, const std::string& text, const std::string& source);

}  // namespace baleen::config
