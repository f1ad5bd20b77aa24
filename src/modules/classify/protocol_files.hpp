#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "baleen/patterns.hpp"

namespace baleen {

// Its pattern is for the first bytes of a flow, with both directions joined in the order of arrival.
// In a list, the first protocol that matches wins.
struct Protocol {
  std::string name;
  Pattern pattern;
};

// Reads l7-filter's .pat files. Each path is a file, a folder or a tar archive, and the paths keep their order.
// Within a folder or an archive, narrow patterns come before broad ones. Throws Error.
std::vector<Protocol> read_protocols(const std::vector<std::string>& paths);
std::vector<std::filesystem::path> list_pattern_folder(const std::filesystem::path& folder);
constexpr PatternOptions l7_pattern_options{.ignores_nul = true};

std::vector<Protocol> builtin_protocols();
constexpr PatternOptions builtin_pattern_options{.ignores_nul = false};

}  // namespace baleen
