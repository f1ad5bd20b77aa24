#include "config/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/yaml_documents.hpp"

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

constexpr std::string_view merge_key = "<<";

// What a file has come to so far, with its includes and aliases written out.
struct YamlTotals {
  std::vector<std::filesystem::path> files;
  size_t bytes = 0;
  size_t settings = 0;
  size_t value_bytes = 0;
};

std::string read_file(const std::filesystem::path& path, YamlTotals& totals) {
  const auto unreadable = [&](const std::string& cause) {
    return Error("cannot read configuration file " + path.string() + ": " + cause);
  };
  totals.files.push_back(path);
  if (totals.files.size() > most_yaml_files)
    throw unreadable(fmt::format("over {} files are included", most_yaml_files));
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
  std::string text;
  std::filesystem::path include_folder;
  YamlTotals& totals;
  bool is_wide = text.find('\0') != std::string::npos;  // the marks in UTF-16 do not count its bytes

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

  std::vector<YAML::Node> parse() const {
    try {
      return load_yaml_documents(text);
    } catch (const YAML::Exception& error) {
      if (error.msg == YAML::ErrorMsg::BAD_FILE) throw too_deep();  // yaml-cpp's words for its own limit
      throw Error(place(error.mark) + ": not valid YAML: " + error.msg);
    }
  }

  // Files that were joined end to end are several documents.
  void merge_documents(Node& into, u32 depth) const {
    for (const YAML::Node& document : parse()) {
      if (depth == 0 && !document.IsMap() && !document.IsNull()) {
        throw Error(source + ": not a configuration: it must hold lines of the form `key: value`");
      }
      merge(into, document, depth);
    }
  }

  // To YAML an unquoted negation is a tag, and the value without it means the opposite. A lone ! is also the tag of
  // every quoted text, so only the source tells the two apart.
  bool has_lost_negation(const YAML::Node& yaml) const {
    if (yaml.Tag() != "!") return yaml.Tag().starts_with('!') && !(yaml.Tag() == "!include" && yaml.IsScalar());
    if (!yaml.IsScalar()) return true;
    if (is_wide) return false;
    std::string_view written = without_byte_order_mark(text);
    const auto skip_to = [&](size_t at) { written.remove_prefix(std::min(at, written.size())); };
    skip_to(yaml.Mark().pos);
    if (written.starts_with('&')) skip_to(written.find_first_not_of(" \t\r\n", written.find_first_of(" \t\r\n")));
    return written.starts_with('!');
  }

  void include(Node& into, const YAML::Node& name, u32 depth) const {
    if (!name.IsScalar()) throw Error(place(name.Mark()) + ": include takes a file name or a list of them");
    const std::filesystem::path file = include_folder / name.Scalar();
    Merger{file.string(), read_file(file, totals), include_folder, totals}.merge_documents(into, depth + 1);
  }

  void merge(Node& into, const YAML::Node& yaml, u32 depth) const {
    if (depth > deepest_nesting) throw too_deep();
    if (has_lost_negation(yaml)) into.reject(R"(in quotes if it starts with !, as in "!$HOME_NET")");
    if (yaml.IsMap()) {
      // What a map says itself wins over what it inherits, wherever that stands.
      for (const auto& entry : yaml) {
        if (entry.first.Scalar() == merge_key) inherit(into, entry.second, depth);
      }
      for (const auto& entry : yaml) {
        if (entry.first.Scalar() != merge_key) merge_entry(into, entry.first, entry.second, depth);
      }
    } else if (yaml.IsSequence()) {
      count_settings(yaml.size());
      for (const auto& item : yaml) define(into.add(std::to_string(into.children.size())), item.Mark(), item, depth);
    } else if (yaml.Tag() == "!include") {
      include(into, yaml, depth);
    } else {
      into.value = value_of(yaml);
    }
  }

  // Of several maps the first wins.
  void inherit(Node& into, const YAML::Node& maps, u32 depth) const {
    for (size_t left = maps.IsSequence() ? maps.size() : 1; left-- > 0;) {
      const YAML::Node map = maps.IsSequence() ? maps[left] : maps;
      if (!map.IsMap()) throw Error(place(maps.Mark()) + ": << takes a section or a list of them");
      count_settings(1);
      merge(into, map, depth + 1);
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

std::vector<std::filesystem::path> merge_yaml_file(Node& into, const std::filesystem::path& file,
                                                   const std::filesystem::path& include_folder) {
  YamlTotals totals;
  Merger{file.string(), read_file(file, totals), include_folder, totals}.merge_documents(into, 0);
  return totals.files;
}

void merge_yaml_text(Node& into, const std::string& text, const std::string& source) {
  YamlTotals totals;
  Merger{source, text, {}, totals}.merge_documents(into, 0);
}

}  // namespace baleen::config
