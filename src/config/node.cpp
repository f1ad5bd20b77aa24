#include "config/node.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/size.hpp"

namespace baleen::config {
namespace {

// Each node holds its whole key, so this also bounds the depth.
constexpr size_t longest_key = 1024;
// Keys are searched one by one. A list's items are not, and may be more.
constexpr size_t most_keys_of_section = 10'000;

// Underscores are an old spelling of dashes, except in the names of variables.
std::string canonical_name(const Node& parent, std::string_view written) {
  std::string name{written};
  if (parent.name != "address-groups" && parent.name != "port-groups") std::ranges::replace(name, '_', '-');
  return name;
}

template <class T>
T read(const Node& node, T fallback, std::optional<T> parsed, std::string_view expected) {
  if (node.is_empty()) return fallback;
  if (!parsed) node.reject(expected);
  return *parsed;
}

}  // namespace

const Node& Node::operator[](std::string_view dotted) const {
  static const Node absent;
  const Node* node = this;
  do {
    const std::string_view step = take_until(dotted, '.');
    auto child = std::ranges::find(node->children, step, &Node::name);
    if (child == node->children.end()) {
      if (!is_surveyed) return absent;
      const std::string path = node->key.empty() ? std::string{step} : node->key + '.' + std::string{step};
      child =
          node->asked_for.insert(node->asked_for.end(), {.name = std::string{step}, .key = path, .is_surveyed = true});
    }
    node = &*child;
  } while (!dotted.empty());
  return *node;
}

Node& Node::find_or_add(std::string_view dotted) {
  Node* node = this;
  do {
    const std::string step = canonical_name(*node, take_until(dotted, '.'));
    auto child = std::ranges::find(node->children, step, &Node::name);
    if (child == node->children.end() && node->children.size() >= most_keys_of_section) {
      throw Error(node->children.back().origin + ": a section has more than " + std::to_string(most_keys_of_section) +
                  " keys");
    }
    node = child == node->children.end() ? &node->add(step) : &*child;
  } while (!dotted.empty());
  return *node;
}

Node& Node::add(const std::string& child_name) {
  Node child{.name = child_name,
             .key = key.empty() ? child_name : key + '.' + child_name,
             .origin = origin.empty() ? std::string{command_line} : origin};
  if (child.key.size() > longest_key) {
    throw Error("the key " + child.key.substr(0, 60) + "... is longer than " + std::to_string(longest_key) + " bytes");
  }
  return children.emplace_back(std::move(child));
}

bool Node::is(std::string_view word) const { return lowered(value) == word; }

std::optional<bool> Node::truth() const {
  if (is("yes") || is("true") || is("on") || is("1")) return true;
  if (is("no") || is("false") || is("off") || is("0")) return false;
  return std::nullopt;
}

bool Node::flag_or(bool fallback) const { return read(*this, fallback, truth(), "yes or no"); }

u32 Node::number_or(u32 fallback) const {
  return read(*this, fallback, parse_number<u32>(value), "a whole number from 0 to 4294967295");
}

u64 Node::size_or(u64 fallback) const {
  return read(*this, fallback, parse_size(value), "a size such as 4096, 100kb or 1 MiB");
}

std::optional<bool> Node::flag_or_auto() const {
  if (is_empty() || is("auto")) return std::nullopt;
  return read(*this, false, truth(), "yes, no or auto");
}

std::vector<std::string> Node::texts() const {
  if (is_set()) return {value};
  std::vector<std::string> values;
  for (const Node& item : children) {
    if (!item.is_set()) item.reject("a plain value");
    values.push_back(item.value);
  }
  return values;
}

std::string Node::dump() const {
  std::string text;
  for (const Node& child : children) {
    std::string line = child.key + " = " + child.text_or("(null)");
    std::ranges::replace(line, '\n', ' ');
    text += line + '\n' + child.dump();
  }
  return text;
}

void Node::reject(std::string_view expected) const {
  const std::string found = is_set() ? ", not '" + value.substr(0, value.find('\n')) + "'" : "";
  throw Error(origin + ": " + key + " must be " + std::string{expected} + found);
}

}  // namespace baleen::config
