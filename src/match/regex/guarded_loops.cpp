#include "match/regex/guarded_loops.hpp"

#include <algorithm>

namespace baleen::regex {
namespace {

bool has_conditional(const Node& node) {
  return node.kind == Kind::conditional || std::ranges::any_of(node.children, has_conditional);
}

// A guard gets copied, so guards inside guards would double the tree at each level.
bool is_plain_guard(const Node& node) {
  if (node.kind != Kind::conditional || node.child().kind != Kind::look || has_conditional(node.child())) return false;
  const Node &if_matched = node.children[1], &if_not = node.children[2];
  return if_matched.kind == Kind::byte && if_matched.bytes.empty() && if_not.kind == Kind::sequence &&
         if_not.children.empty();
}

bool is_guarded_loop(const Node& node) {
  if (node.kind != Kind::repeat || node.min > 1 || node.max != unbounded) return false;
  const std::vector<Node>& items = node.child().children;
  return node.child().kind == Kind::sequence && items.size() == 2 && is_plain_guard(items[0]) &&
         items[1].kind == Kind::byte;
}

Node star(Node body, bool lazy) {
  Node node = parent_node(Kind::repeat, std::move(body));
  node.max = unbounded;
  node.lazy = lazy;
  return node;
}

Node split(const Node& loop) {
  const Node& guard = loop.child().children[0];
  const SymbolSet& bytes = loop.child().children[1].bytes;
  const SymbolSet suspect = guard.child().summary.passes;
  const Node harmless_run = star(byte_node(bytes & ~suspect), loop.lazy);
  Node sequence = loop.min == 1 ? loop.child() : Node{};
  sequence.children.push_back(harmless_run);
  sequence.children.push_back(
      star(parent_node(Kind::sequence, guard, byte_node(bytes & suspect), harmless_run), loop.lazy));
  return sequence;
}

}  // namespace

bool split_guarded_loops(Node& node) {
  if (is_guarded_loop(node)) {
    node = split(node);
    return true;
  }
  bool changed = false;
  for (Node& child : node.children) changed |= split_guarded_loops(child);
  return changed;
}

}  // namespace baleen::regex
