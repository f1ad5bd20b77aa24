#include <algorithm>
#include <array>

#include "base/archive_reader.hpp"
#include "rules/rule_set.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

// macOS leaves a hidden twin of each file in the archives and on the disks that it writes.
bool names_rules(const std::filesystem::path& path) {
  const auto is_named = [&](std::string_view end) { return path.string().ends_with(".rules" + std::string{end}); };
  return !path.filename().string().starts_with('.') &&
         std::ranges::any_of(std::array{"", ".gz", ".zst", ".lz4", ".xz", ".bz2"}, is_named);
}

std::vector<RuleText> read_members(const std::filesystem::path& path) try {
  ArchiveReader reader{path, true};
  std::vector<RuleText> texts;
  while (const std::optional<std::string> member = reader.next_member()) {
    if (!reader.is_tar()) return {{path.string(), reader.read_rest()}};
    if (member->ends_with(".rules") && names_rules(*member))
      texts.push_back({(path / *member).string(), reader.read_rest()});
  }
  if (texts.empty() && reader.is_tar()) refuse("the archive holds no .rules file");
  std::ranges::sort(texts, {}, &RuleText::file);
  return texts;
} catch (const Error& error) {
  refuse("cannot read the rule file {}: {}", path.string(), error.what());
}

std::vector<std::filesystem::path> list_rule_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder, error}) {
    if (names_rules(entry.path()) && !entry.is_directory()) files.push_back(entry.path());
  }
  if (error) refuse("cannot read the rule folder {}: {}", folder.string(), error.message());
  if (files.empty()) refuse("the rule folder {} holds no .rules file", folder.string());
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<RuleText> read_rule_files(const RuleSettings& settings) {
  std::vector<RuleText> texts;
  for (const std::filesystem::path& named : settings.files) {
    std::error_code ignored;
    for (const auto& file : is_directory(named, ignored) ? list_rule_folder(named) : std::vector{named}) {
      for (RuleText& member : read_members(file)) {
        require_text(member.text, member.file, "rule file");
        texts.push_back(std::move(member));
      }
    }
  }
  return texts;
}

}  // namespace baleen
