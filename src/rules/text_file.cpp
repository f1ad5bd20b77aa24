#include "rules/text_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>

#include "rules/snort/free_layout.hpp"
#include "rules/text.hpp"

namespace baleen {

std::string read_file(const std::filesystem::path& path, std::string_view role) {
  std::ifstream file{path, std::ios::binary};
  if (!file) refuse("cannot read the {} {}: {}", role, path.string(), std::generic_category().message(errno));
  if (is_directory(path)) refuse("cannot read the {} {}: it is a folder", role, path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void require_text(std::string_view bytes, const std::filesystem::path& path, std::string_view role) {
  if (bytes.find('\0') == std::string::npos) return;
  refuse("cannot read the {} {}: it is not UTF-8 text (is it a zip file, or UTF-16?)", role, path.string());
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path partial = fmt::format("{}.{:x}", path.string(), std::random_device{}());
  std::error_code error;
  std::ofstream file{partial, std::ios::binary};
  file << bytes << std::flush;
  if (!file) error = {errno, std::generic_category()};
  if (!error) std::filesystem::rename(partial, path, error);
  if (!error) return;

  const std::string cause = error.message();
  std::filesystem::remove(partial, error);
  throw Error(fmt::format("cannot write to {}: {}", path.string(), cause));
}

std::string read_text_file(const std::filesystem::path& path, std::string_view role) {
  std::string text = read_file(path, role);
  require_text(text, path, role);
  return text;
}

std::vector<TextLine> logical_lines(std::string_view text) {
  std::vector<TextLine> lines;
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  bool continued = false;
  for (u32 number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    std::string_view line = trimmed(whole);
    take_prefix(line, "\xef\xbb\xbf");  // a byte-order mark, which joining files leaves on any line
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
