#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace baleen {

// Reads a log, which may be compressed. A line is cut at `longest` bytes. The last call is for what follows the last
// newline, and says so. Throws Error.
void for_each_log_line(const std::filesystem::path& path, size_t longest,
                       const std::function<void(std::string_view line, bool is_unended)>& use);

}  // namespace baleen
