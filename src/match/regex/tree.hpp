#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "match/regex/symbol_set.hpp"

namespace baleen::regex {

enum class Kind : u8 {
  byte,  // One of `bytes`; with none, it always fails.
  sequence,
  alternation,
  repeat,
  group,
  atomic,
  look,         // Matches its child and goes back to where it was.
  conditional,  // Children: a test, what follows if it matches, and what follows if not.
  assertion,
  reset_begin,  // \K
  backreference,
  group_is_set,
  step_back,  // By `min` bytes.
  behind,     // One alternative of a look-behind. Resolving turns it into a step back and its child.
  call,       // Resolving replaces it by a copy of the group.
};

// What a node can match. The sets may hold too much, never too little.
struct Summary {
  SymbolSet first;   // The symbols at which it can match and move on.
  SymbolSet passes;  // The symbols at which it can match the empty string.
  u32 min_length = 0;
  u32 max_length = 0;

  // The symbols at which the node can match, given those at which what follows it can.
  SymbolSet starts(const SymbolSet& follow = SymbolSet::all()) const { return first | (passes & follow); }
};

struct Node {
  Kind kind = Kind::sequence;
  Assertion assertion{};
  bool lazy = false;
  bool caseless = false;
  u32 min = 0;
  u32 max = 0;
  u32 group = 0;
  std::string_view group_name{};  // Stands for `group` in a reference until it is resolved.
  SymbolSet bytes{};
  std::vector<Node> children{};
  Summary summary{};

  const Node& child() const { return children.front(); }
};

inline Node byte_node(const SymbolSet& bytes) { return {.kind = Kind::byte, .bytes = bytes}; }
inline Node failing_node() { return byte_node({}); }
inline Node assertion_node(Assertion assertion) { return {.kind = Kind::assertion, .assertion = assertion}; }

template <class... Children>
Node parent_node(Kind kind, Children... children) {
  Node node{.kind = kind};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

inline u32 add_lengths(u32 a, u32 b) { return static_cast<u32>(lesser<u64>(u64{a} + b, unbounded)); }
inline u32 multiply_lengths(u32 a, u32 b) { return static_cast<u32>(lesser<u64>(u64{a} * b, unbounded)); }

}  // namespace baleen::regex
