#include "rules/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "rules/snort/free_layout.hpp"
#include "rules/text.hpp"

namespace baleen {
namespace {

// Also for a pipe or a device, of which only reading tells whether it ends.
constexpr u64 largest_text_file = 256 * mib;

char line_end_of(std::string_view text) { return text.find('\n') == std::string_view::npos ? '\r' : '\n'; }

}  // namespace

std::string read_file(const std::filesystem::path& path, std::string_view role, u64 most_bytes) {
  std::ifstream file{path, std::ios::binary};
  if (!file) refuse("cannot read the {} {}: {}", role, path.string(), std::generic_category().message(errno));
  if (is_directory(path)) refuse("cannot read the {} {}: it is a folder", role, path.string());
  std::error_code has_no_size;
  const u64 size = file_size(path, has_no_size);
  const u64 most = has_no_size ? lesser(most_bytes, largest_text_file) : most_bytes;
  const auto require_room = [&](u64 wanted) {
    if (wanted > most) refuse("cannot read the {} {}: it holds more than {} MiB", role, path.string(), most / mib);
  };
  std::string bytes;
  if (!has_no_size) {
    require_room(size);
    bytes.reserve(size);
  }
  for (std::vector<char> block(64 * kib); file;) {
    const size_t count = file.read(block.data(), std::ssize(block)).gcount();
    require_room(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (file.bad()) refuse("cannot read the {} {}: {}", role, path.string(), std::generic_category().message(errno));
  return bytes;
}

void require_text(std::string_view bytes, const std::filesystem::path& path, std::string_view role) {
  if (bytes.find('\0') == std::string::npos) return;
  refuse("cannot read the {} {}: it is not UTF-8 text (is it a zip file, or UTF-16?)", role, path.string());
}

std::string read_text_file(const std::filesystem::path& path, std::string_view role) {
  std::string text = read_file(path, role, largest_text_file);
  require_text(text, path, role);
  if (count_lines(text) > most_text_lines)
    refuse("cannot read the {} {}: it has more than {} lines", role, path.string(), most_text_lines);
  return text;
}

size_t count_lines(std::string_view text) {
  const char line_end = line_end_of(text);
  size_t count = 0;
  for (; !text.empty() && count <= most_text_lines; ++count)
    text.remove_prefix(lesser(text.find(line_end), text.size() - 1) + 1);
  return count;
}

std::vector<TextLine> logical_lines(std::string_view text) {
  std::vector<TextLine> lines;
  const char line_end = line_end_of(text);
  bool continued = false;
  for (u32 number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    std::string_view line = trimmed(whole);
    line = without_byte_order_mark(line);  // joining files leaves one on any line
    if (line.starts_with('#') || (line.empty() && !continued)) continue;
    if (continued) {
      lines.back().text += whole.substr(0, static_cast<size_t>(line.end() - whole.begin()));
    } else {
      lines.push_back({std::string{line}, number});
    }
    continued = line.ends_with('\\');
    if (continued) lines.back().text.pop_back();
  }
  return lines;
}

std::vector<TextLine> rule_lines(std::string_view text) { return snort::join_free_layout(logical_lines(text)); }

}  // namespace baleen
