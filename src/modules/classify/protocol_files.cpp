#include "modules/classify/protocol_files.hpp"

#include <algorithm>
#include <tuple>

#include "base/archive_reader.hpp"
#include "base/ascii.hpp"
#include "modules/classify/l7_syntax.hpp"
#include "rules/text.hpp"

namespace baleen {
namespace {

constexpr u32 largest_pattern_file = mib;

// From the patterns that should be asked first to those that should be asked last. A kind of file is found inside
// some protocol, whose name says more about the flow.
enum class PatternBreadth { subset, ordinary, superset, file_type, overmatch };

struct PatternFile {
  std::string path;
  Protocol protocol;
  std::vector<std::string> labels;  // The words of its attributes and groups.

  bool has(std::string_view label) const { return std::ranges::find(labels, label) != labels.end(); }

  PatternBreadth breadth() const {
    if (has("overmatch")) return PatternBreadth::overmatch;
    if (has("file")) return PatternBreadth::file_type;
    if (has("superset")) return PatternBreadth::superset;
    return has("subset") ? PatternBreadth::subset : PatternBreadth::ordinary;
  }

  // A pattern of unstated quality counts as "ok".
  int doubt() const { return has("great") ? 0 : has("good") ? 1 : has("marginal") ? 3 : has("poor") ? 4 : 2; }

  bool is_placeholder() const { return protocol.name == "unknown" || protocol.name == "unset"; }
};

// macOS leaves a hidden twin of each file in the archives and on the disks that it writes.
bool names_pattern_file(const std::filesystem::path& path) {
  return path.extension() == ".pat" && !path.filename().string().starts_with('.');
}

void note_labels(std::string_view comment, PatternFile& file) {
  const std::string text = lowered(trimmed(comment));
  std::string_view rest = text;
  if (!take_prefix(rest, "pattern attributes:") && !take_prefix(rest, "protocol groups:")) return;
  while (!rest.empty()) std::tie(file.labels.emplace_back(), rest) = split_word(rest);
}

// logical_lines() will not do: blanks at the end of a pattern are part of it, and so is a last backslash.
PatternFile parse_pattern_file(std::string_view text, const std::string& path) {
  if (text.find('\0') != std::string_view::npos) refuse("it is not UTF-8 text (is it a zip file, or UTF-16?)");
  PatternFile file{path};
  auto& [name, pattern] = file.protocol;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(lesser(line.size() + 1, text.size()));
    line = without_byte_order_mark(line);
    const std::string_view words = trimmed(line);
    // The lines for l7-filter's userspace program restate the pattern for another regex library.
    if (words.empty() || words.starts_with("userspace pattern=") || words.starts_with("userspace flags=")) continue;
    if (words.starts_with('#'))
      note_labels(words.substr(1), file);
    else if (name.empty())
      name = text_of(first_word(bytes_of(words)));
    else if (pattern.text.empty())
      pattern = translate_l7_pattern(line);
    else
      refuse("it holds more than a protocol's name and one line of pattern");
  }
  if (pattern.text.empty()) refuse("it needs a line with the protocol's name, and then one with its pattern");
  pattern.name = fmt::format("{} in {}", name, path);
  return file;
}

std::string read_pattern_member(ArchiveReader& reader) {
  std::optional<std::string> text = reader.read_rest(largest_pattern_file);
  if (!text) refuse("it holds over {} MiB", largest_pattern_file / mib);
  return std::move(*text);
}

void read_file_or_archive(const std::filesystem::path& path, std::vector<PatternFile>& files) {
  std::string current = path.string();
  try {
    ArchiveReader reader{path, true};
    std::optional<std::string> member = reader.next_member();
    if (!reader.is_tar())
      return files.push_back(parse_pattern_file(member ? read_pattern_member(reader) : "", current));
    for (; member; member = reader.next_member()) {
      if (!names_pattern_file(*member)) continue;
      current = path.string() + "/" + *member;
      files.push_back(parse_pattern_file(read_pattern_member(reader), current));
      current = path.string();
    }
  } catch (const Error& error) {
    refuse("cannot read the pattern file {}: {}", current, error.what());
  }
}

}  // namespace

std::vector<std::filesystem::path> list_pattern_folder(const std::filesystem::path& folder) try {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder})
    if (names_pattern_file(entry.path()) && !entry.is_directory()) files.push_back(entry.path());
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  refuse("cannot read the pattern folder {}: {}", folder.string(), error.code().message());
}

std::vector<Protocol> read_protocols(const std::vector<std::string>& paths) {
  std::vector<Protocol> protocols;
  for (const std::string& path : paths) {
    if (path.empty()) refuse("the path of a pattern file is empty");
    std::vector<PatternFile> files;
    std::error_code ignored;
    const std::filesystem::path named = path;
    for (const auto& file : is_directory(named, ignored) ? list_pattern_folder(named) : std::vector{named})
      read_file_or_archive(file, files);
    if (files.empty()) refuse("{} holds no .pat file", path);

    std::ranges::sort(files, {}, [](const PatternFile& file) {
      return std::tuple{file.breadth(), file.doubt(), std::string_view{file.path}};
    });
    for (PatternFile& file : files)
      if (!file.is_placeholder()) protocols.push_back(std::move(file.protocol));
  }
  return protocols;
}

}  // namespace baleen
