#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen {

struct TextLine {
  std::string text;
  u32 number;  // of the first line in the file that it was joined from
};

// A line costs far more memory than its bytes, once it is parsed.
constexpr size_t most_text_lines = 2'000'000;

// `role` names the file in the Error that is thrown if it cannot be read, or is past a limit of docs/limits.md.
std::string read_file(const std::filesystem::path& path, std::string_view role, u64 most_bytes = 2 * gib);
std::string read_text_file(const std::filesystem::path& path, std::string_view role);
void require_text(std::string_view bytes, const std::filesystem::path& path, std::string_view role);

// It stops at one more than most_text_lines.
size_t count_lines(std::string_view text);
// Trimmed, without blank lines and comments, and with a line that ends in a backslash joined to the next.
std::vector<TextLine> logical_lines(std::string_view text);
// The lines of one rule are joined without a backslash too.
std::vector<TextLine> rule_lines(std::string_view text);

}  // namespace baleen
