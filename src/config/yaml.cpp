#include "config/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace baleen::config {
namespace {

// Ends a cycle of includes or aliases.
constexpr u32 deepest_nesting = 64;
// yaml-cpp takes up to 250 bytes of memory for each byte of text.
constexpr size_t most_yaml_bytes = 4 * mib;
// Includes and aliases multiply without nesting deeply.
constexpr size_t most_yaml_files = 1000;
constexpr size_t most_settings = 200'000;
constexpr size_t most_value_bytes = 32 * mib;

// What a file has come to so far, with its includes and aliases written out.
struct YamlTotals {
  size_t files = 0;
  size_t bytes = 0;
  size_t settings = 0;
  size_t value_bytes = 0;
};

std::string read_file(const std::filesystem::path& path, YamlTotals& totals) {
  const auto unreadable = [&](const std::string& cause) {
    return Error("cannot read configuration file " + path.string() + ": " + cause);
  };
  if (++totals.files > most_yaml_files) throw unreadable(fmt::format("over {} files are included", most_yaml_files));
  std::ifstream file{path};
  if (!file || is_directory(path)) throw unreadable(std::generic_category().message(file ? EISDIR : errno));
  std::string text;
  for (std::vector<char> block(64 * kib); file;) {
    const size_t count = file.read(block.data(), std::ssize(block)).gcount();
    text.append(block.data(), count);
    totals.bytes += count;
    if (totals.bytes > most_yaml_bytes)
      throw unreadable(fmt::format("the configuration has more than {} MiB, with its includes", most_yaml_bytes / mib));
  }
  return text;
}

struct Merger {
  std::string source;
  std::filesystem::path include_folder;
  YamlTotals& totals;

  Error too_deep() const {
    return Error{fmt::format("{}: nested too deeply: over {} levels; does it include or refer to itself?", source,
                             deepest_nesting)};
  }

  void count_settings(size_t settings) const {
    totals.settings += settings;
    if (totals.settings > most_settings)
      throw Error(fmt::format("{}: more than {} settings, with aliases written out", source, most_settings));
  }

  std::string value_of(const YAML::Node& yaml) const {
    totals.value_bytes += yaml.Scalar().size();
    if (totals.value_bytes > most_value_bytes)
      throw Error(
          fmt::format("{}: more than {} MiB of values, with aliases written out", source, most_value_bytes / mib));
    return std::string{trimmed(yaml.Scalar())};
  }

  std::string place(const YAML::Mark& mark) const {
    return mark.is_null() ? source : source + ':' + std::to_string(mark.line + 1);
  }

  YAML::Node parse(const std::string& text) const {
    try {
      return YAML::Load(text);
    } catch (const YAML::Exception& error) {
      if (error.msg == YAML::ErrorMsg::BAD_FILE) throw too_deep();  // yaml-cpp's words for its own limit
      throw Error(place(error.mark) + ": not valid YAML: " + error.msg);
    }
  }

  void merge_document(Node& into, const std::string& text, u32 depth) const {
    const YAML::Node document = parse(text);
    if (depth == 0 && !document.IsMap() && !document.IsNull()) {
      throw Error(source + ": not a configuration: it must hold lines of the form `key: value`");
    }
    merge(into, document, depth);
  }

  void include(Node& into, const YAML::Node& name, u32 depth) const {
    if (!name.IsScalar()) throw Error(place(name.Mark()) + ": include takes a file name or a list of them");
    const std::filesystem::path file = include_folder / name.Scalar();
    Merger{file.string(), include_folder, totals}.merge_document(into, read_file(file, totals), depth + 1);
  }

  void merge(Node& into, const YAML::Node& yaml, u32 depth) const {
    if (depth > deepest_nesting) throw too_deep();
    if (yaml.IsMap()) {
      for (const auto& entry : yaml) merge_entry(into, entry.first, entry.second, depth);
    } else if (yaml.IsSequence()) {
      count_settings(yaml.size());
      for (const auto& item : yaml) define(into.add(std::to_string(into.children.size())), item.Mark(), item, depth);
    } else if (yaml.Tag() == "!include") {
      include(into, yaml, depth);
    } else {
      into.value = value_of(yaml);
    }
  }

  void merge_entry(Node& into, const YAML::Node& key, const YAML::Node& yaml, u32 depth) const {
    count_settings(1 + std::ranges::count(key.Scalar(), '.'));
    if (key.Scalar() != "include") {
      define(into.find_or_add(key.Scalar()), key.Mark(), yaml, depth);
    } else if (yaml.IsSequence()) {
      for (const auto& name : yaml) include(into, name, depth);
    } else if (!yaml.IsNull()) {
      include(into, yaml, depth);
    }
  }

  void define(Node& node, const YAML::Mark& mark, const YAML::Node& yaml, u32 depth) const {
    node.origin = place(mark);
    node.value.clear();
    node.children.clear();
    merge(node, yaml, depth + 1);
  }
};

}  // namespace

void merge_yaml_file(Node& into, const std::filesystem::path& file, const std::filesystem::path& include_folder) {
  YamlTotals totals;
  Merger{file.string(), include_folder, totals}.merge_document(into, read_file(file, totals), 0);
}

void merge_yaml_text(Node& into, const std::string& text, const std::string& source) {
  YamlTotals totals;
  Merger{source, {}, totals}.merge_document(into, text, 0);
}

}  // namespace baleen::config
