#include "match/regex/resolver.hpp"

#include <algorithm>
#include <string>

#include "base/error.hpp"

namespace baleen::regex {
namespace {

// Calls can make a short pattern stand for a huge or deep tree.
constexpr u32 max_visits = 200'000;
constexpr u32 max_depth = 400;
constexpr u32 max_look_behind = 65535;

bool is_byte(const Node& node) { return node.kind == Kind::byte; }

Node simplified(Node node) {
  const bool is_list = node.kind == Kind::sequence || node.kind == Kind::alternation;
  const bool is_once = node.kind == Kind::repeat && node.min == 1 && node.max == 1;
  if ((is_list && node.children.size() == 1) || is_once) return std::move(node.children.front());
  if (node.kind == Kind::repeat && node.max == 0) return {};
  if (node.kind != Kind::alternation || !std::ranges::all_of(node.children, is_byte)) return node;
  SymbolSet bytes;
  for (const Node& child : node.children) bytes |= child.bytes;
  return byte_node(bytes);
}

void append_child(Node& parent, Node child) {
  if (parent.kind == Kind::sequence && child.kind == Kind::sequence)
    std::ranges::move(child.children, std::back_inserter(parent.children));
  else
    parent.children.push_back(std::move(child));
}

class Resolver {
 public:
  Resolver(const ParsedPattern& parsed, u32 kept_group) : parsed_{parsed}, groups_(parsed.group_count + 1) {
    survey(parsed.root);
    if (kept_group != 0 && kept_group <= parsed.group_count) groups_[kept_group].referenced = true;
  }

  Node resolve(const Node& node) {
    const Visit visit{*this};
    switch (node.kind) {
      case Kind::group:
        return resolve_group(node);
      case Kind::call:
        return expand_call(groups_[targets_of(node).front()]);
      case Kind::behind:
        return resolve_behind(node);
      case Kind::backreference:
      case Kind::group_is_set:
        return resolve_reference(node);
      default:
        break;
    }
    Node copy{.kind = node.kind,
              .assertion = node.assertion,
              .lazy = node.lazy,
              .min = node.min,
              .max = node.max,
              .bytes = node.bytes};
    copy.children.reserve(node.children.size());
    for (const Node& child : node.children) append_child(copy, resolve(child));
    return simplified(std::move(copy));
  }

 private:
  struct Group {
    const Node* definition = nullptr;  // The first, if a branch reset gives several.
    u32 definition_count = 0;
    bool referenced = false;
    bool being_expanded = false;
    bool being_measured = false;
  };

  struct Visit {
    Resolver& resolver;
    explicit Visit(Resolver& owner) : resolver{owner} {
      if (++resolver.visits_ > max_visits || ++resolver.depth_ > max_depth)
        throw Error{"the regex is too large: over 200000 items or 400 levels once its calls of groups are written out"};
    }
    ~Visit() { --resolver.depth_; }
  };

  std::vector<u32> targets_of(const Node& reference) const {
    if (reference.group_name.empty()) {
      if (reference.group <= parsed_.group_count) return {reference.group};
      throw Error{"the regex refers to group " + std::to_string(reference.group) + ", which does not exist"};
    }
    const auto named = parsed_.groups_by_name.find(reference.group_name);
    if (named != parsed_.groups_by_name.end()) return named->second;
    throw Error{"the regex refers to group " + std::string{reference.group_name} + ", which does not exist"};
  }

  void survey(const Node& node) {
    if (node.kind == Kind::group && groups_[node.group].definition_count++ == 0) groups_[node.group].definition = &node;
    if (node.kind == Kind::backreference || node.kind == Kind::group_is_set)
      for (const u32 group : targets_of(node)) groups_[group].referenced = true;
    for (const Node& child : node.children) survey(child);
  }

  Node resolve_group(const Node& node) {
    if (!groups_[node.group].referenced) return resolve(node.child());
    // The captures made during a call would have to be taken back on its return.
    if (open_calls_ != 0) throw Unsupported{"calls to a group that holds a referenced group are not supported"};
    Node group = parent_node(Kind::group, resolve(node.child()));
    group.group = node.group;
    return group;
  }

  Node expand_call(Group& group) {
    if (std::exchange(group.being_expanded, true)) throw Unsupported{"recursive patterns are not supported"};
    ++open_calls_;
    Node copy = resolve(group.definition->child());
    --open_calls_;
    group.being_expanded = false;
    return copy;
  }

  // A name that several groups share means the first of them that is set.
  Node resolve_reference(const Node& node) {
    const std::vector<u32> targets = targets_of(node);
    if (targets.size() == 1) return {.kind = node.kind, .caseless = node.caseless, .group = targets.front()};
    return first_set_of(node, targets, 0);
  }

  Node first_set_of(const Node& reference, const std::vector<u32>& groups, size_t index) {
    const Visit visit{*this};
    if (index == groups.size()) return failing_node();
    return parent_node(Kind::conditional, Node{.kind = Kind::group_is_set, .group = groups[index]},
                       Node{.kind = reference.kind, .caseless = reference.caseless, .group = groups[index]},
                       first_set_of(reference, groups, index + 1));
  }

  Node resolve_behind(const Node& node) {
    const u32 width = width_of(node.child());
    if (width > max_look_behind) throw Error{"each alternative of a look-behind needs a fixed length of at most 65535"};
    Node sequence = parent_node(Kind::sequence, Node{.kind = Kind::step_back, .min = width});
    append_child(sequence, resolve(node.child()));
    return sequence;
  }

  // The length of all that an unresolved node matches, or unbounded if that varies.
  u32 width_of(const Node& node) {
    const Visit visit{*this};
    switch (node.kind) {
      case Kind::byte:
        return node.bytes.empty() ? 0 : 1;
      case Kind::sequence:
      case Kind::group:
      case Kind::atomic:
        return total_width(node.children);
      case Kind::alternation:
        return common_width(node.children, 0);
      case Kind::conditional:
        return is_byte(node.child()) ? 0 : common_width(node.children, 1);
      case Kind::repeat:
        return repeat_width(node);
      case Kind::backreference:
      case Kind::call:
        return target_width(node);
      default:
        return 0;
    }
  }

  u32 total_width(const std::vector<Node>& nodes) {
    u32 width = 0;
    for (const Node& node : nodes) width = add_lengths(width, width_of(node));
    return width;
  }

  u32 common_width(const std::vector<Node>& nodes, size_t first) {
    const u32 width = width_of(nodes[first]);
    for (size_t i = first + 1; i < nodes.size(); ++i)
      if (width_of(nodes[i]) != width) return unbounded;
    return width;
  }

  u32 repeat_width(const Node& node) {
    const u32 width = width_of(node.child());
    return node.min == node.max || width == 0 ? multiply_lengths(width, node.min) : unbounded;
  }

  u32 target_width(const Node& reference) {
    const std::vector<u32> targets = targets_of(reference);
    Group& group = groups_[targets.front()];
    const bool ambiguous = reference.kind == Kind::backreference && (targets.size() > 1 || group.definition_count > 1);
    if (ambiguous || std::exchange(group.being_measured, true)) return unbounded;
    const u32 width = width_of(*group.definition);
    group.being_measured = false;
    return width;
  }

  const ParsedPattern& parsed_;
  std::vector<Group> groups_;
  u32 open_calls_ = 0;
  u32 visits_ = 0;
  u32 depth_ = 0;
};

}  // namespace

Node resolve(const ParsedPattern& parsed, u32 kept_group) { return Resolver{parsed, kept_group}.resolve(parsed.root); }

}  // namespace baleen::regex
