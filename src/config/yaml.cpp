#include "config/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/error.hpp"
#include "config/text.hpp"

namespace baleen::config {
namespace {

// Ends a cycle of includes or aliases.
constexpr u32 deepest_nesting = 64;

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file{path};
  if (!file || std::filesystem::is_directory(path)) {
    const std::string cause = std::generic_category().message(file ? EISDIR : errno);
    throw Error("cannot read configuration file " + path.string() + ": " + cause);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

struct Merger {
  std::string source;
  std::filesystem::path include_folder;

  std::string place(const YAML::Mark& mark) const {
    return mark.is_null() ? source : source + ':' + std::to_string(mark.line + 1);
  }

  YAML::Node parse(const std::string& text) const {
    try {
      return YAML::Load(text);
    } catch (const YAML::Exception& error) {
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
    Merger{file.string(), include_folder}.merge_document(into, read_file(file), depth + 1);
  }

  void merge(Node& into, const YAML::Node& yaml, u32 depth) const {
    if (depth > deepest_nesting) throw Error(source + ": nested too deeply; does it include or refer to itself?");
    if (yaml.IsMap()) {
      for (const auto& entry : yaml) merge_entry(into, entry.first, entry.second, depth);
    } else if (yaml.IsSequence()) {
      for (const auto& item : yaml) define(into, std::to_string(into.children.size()), item.Mark(), item, depth);
    } else if (yaml.Tag() == "!include") {
      include(into, yaml, depth);
    } else {
      into.value = trimmed(yaml.Scalar());
    }
  }

  void merge_entry(Node& into, const YAML::Node& key, const YAML::Node& yaml, u32 depth) const {
    if (key.Scalar() != "include") {
      define(into, key.Scalar(), key.Mark(), yaml, depth);
    } else if (yaml.IsSequence()) {
      for (const auto& name : yaml) include(into, name, depth);
    } else if (!yaml.IsNull()) {
      include(into, yaml, depth);
    }
  }

  void define(Node& parent, const std::string& key, const YAML::Mark& mark, const YAML::Node& yaml, u32 depth) const {
    Node& node = parent.find_or_add(key);
    node.origin = place(mark);
    node.value.clear();
    node.children.clear();
    merge(node, yaml, depth + 1);
  }
};

}  // namespace

void merge_yaml_file(Node& into, const std::filesystem::path& file, const std::filesystem::path& include_folder) {
  Merger{file.string(), include_folder}.merge_document(into, read_file(file), 0);
}

void merge_yaml_text(Node& into, const std::string& text, const std::string& source) {
  Merger{source, {}}.merge_document(into, text, 0);
}

}  // namespace baleen::config
