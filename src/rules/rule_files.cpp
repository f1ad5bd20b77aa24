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

// The limits are for all files together, since an archive may hold any number of them.
class RuleTextBudget {
 public:
  std::string read(ArchiveReader& reader) {
    if (++files_ > most_files) refuse("the rules come in more than {} files", most_files);
    std::optional<std::string> text = reader.read_rest(most_bytes - bytes_);
    if (!text) refuse("the rule files hold more than {} MiB in all", most_bytes / mib);
    bytes_ += text->size();
    lines_ += count_lines(*text);
    if (lines_ > most_text_lines) refuse("the rule files have more than {} lines in all", most_text_lines);
    return std::move(*text);
  }

 private:
  static constexpr size_t most_files = 100'000;
  static constexpr size_t most_bytes = 512 * mib;

  size_t files_ = 0;
  size_t bytes_ = 0;
  size_t lines_ = 0;
};

std::vector<RuleText> read_members(const std::filesystem::path& path, RuleTextBudget& budget) try {
  ArchiveReader reader{path, true};
  std::vector<RuleText> texts;
  while (const std::optional<std::string> member = reader.next_member()) {
    if (!reader.is_tar()) return {{path.string(), budget.read(reader)}};
    if (member->ends_with(".rules") && names_rules(*member))
      texts.push_back({(path / *member).string(), budget.read(reader)});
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
  RuleTextBudget budget;
  for (const std::filesystem::path& named : settings.files) {
    std::error_code ignored;
    for (const auto& file : is_directory(named, ignored) ? list_rule_folder(named) : std::vector{named}) {
      for (RuleText& member : read_members(file, budget)) {
        require_text(member.text, member.file, "rule file");
        texts.push_back(std::move(member));
      }
    }
  }
  return texts;
}

}  // namespace baleen
