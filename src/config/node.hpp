#pragma once

#include <initializer_list>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/types.hpp"

namespace baleen::config {

// Suricata's model of a configuration: a tree addressed by dotted keys, in which a list's items are named 0, 1, ...
// The readers give their fallback where no value is set, and throw an Error that names origin and key for a bad one.
struct Node {
  static constexpr std::string_view command_line = "--set";  // the origin of what no file defined

  std::string name;
  std::string key;     // the dotted path from the root
  std::string origin;  // file and line
  std::string value;   // empty: not set
  std::list<Node> children;
  // A surveyed tree keeps the absent nodes that are asked for, and so learns which keys its reader knows.
  bool is_surveyed = false;
  mutable std::list<Node> asked_for;

  // An absent node reads as one with neither value nor children.
  const Node& operator[](std::string_view dotted) const;
  // These throw an Error if a key or a section outgrows its limit.
  Node& find_or_add(std::string_view dotted);
  Node& add(const std::string& child_name);

  bool is_set() const { return !value.empty(); }
  bool is_empty() const { return !is_set() && children.empty(); }
  bool is(std::string_view word) const;  // ignores case
  std::optional<bool> truth() const;     // nothing unless the value is a spelling of yes or no

  std::string text_or(std::string_view fallback) const { return is_set() ? value : std::string{fallback}; }
  bool flag_or(bool fallback) const;
  u32 number_or(u32 fallback) const;
  u64 size_or(u64 fallback) const;
  std::vector<std::string> texts() const;  // a list's values, or a lone value

  // Nothing for `auto`, or where no value is set.
  std::optional<bool> flag_or_auto() const;

  template <class T>
  T choice_or(T fallback, std::initializer_list<std::pair<std::string_view, T>> choices) const {
    if (!is_set()) return fallback;
    std::string words;
    for (const auto& [word, choice] : choices) {
      if (is(word)) return choice;
      words.append(words.empty() ? "one of " : ", ").append(word);
    }
    reject(words);
  }

  // An item of `outputs` or `types` is written as `- kind`, or as `- kind: {options}`.
  const std::string& item_kind() const { return is_set() || children.empty() ? value : children.front().name; }
  const Node& item_options() const { return (*this)[item_kind()]; }

  // A line of `key = value` for each node below it, as Suricata prints them.
  std::string dump() const;

  [[noreturn]] void reject(std::string_view expected) const;
};

}  // namespace baleen::config
