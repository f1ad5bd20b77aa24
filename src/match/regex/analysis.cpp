#include "match/regex/analysis.hpp"

#include <algorithm>

namespace baleen::regex {
namespace {

Summary zero_width(const SymbolSet& passes = SymbolSet::all()) { return {{}, passes, 0, 0}; }

Summary one_then_other(const Summary& a, const Summary& b) {
  return {a.first | (a.passes & b.first), a.passes & b.passes, add_lengths(a.min_length, b.min_length),
          add_lengths(a.max_length, b.max_length)};
}

Summary either(const Summary& a, const Summary& b) {
  return {a.first | b.first, a.passes | b.passes, lesser(a.min_length, b.min_length),
          greater(a.max_length, b.max_length)};
}

Summary of_assertion(Assertion assertion) {
  const SymbolSet end = SymbolSet::of(end_symbol);
  if (assertion == Assertion::subject_end) return zero_width(end);
  if (assertion == Assertion::last_line_end || assertion == Assertion::line_end)
    return zero_width(end | SymbolSet::of('\n'));
  return zero_width();
}

Summary of_repeat(const Node& node) {
  const Summary& body = node.child().summary;
  return {body.first, node.min == 0 ? SymbolSet::all() : body.passes, multiply_lengths(body.min_length, node.min),
          multiply_lengths(body.max_length, node.max)};
}

template <class Combine>
Summary fold(const std::vector<Node>& nodes, Summary summary, Combine combine) {
  for (const Node& node : nodes) summary = combine(summary, node.summary);
  return summary;
}

Summary summary_of(const Node& node) {
  switch (node.kind) {
    case Kind::byte:
      return {node.bytes, {}, 1, 1};
    case Kind::sequence:
      return fold(node.children, zero_width(), one_then_other);
    case Kind::alternation:
      return fold(node.children, node.child().summary, either);
    case Kind::repeat:
      return of_repeat(node);
    case Kind::group:
    case Kind::atomic:
      return node.child().summary;
    case Kind::look:
      return zero_width(node.child().summary.starts());
    case Kind::conditional:
      return either(node.children[1].summary, node.children[2].summary);
    case Kind::assertion:
      return of_assertion(node.assertion);
    case Kind::backreference:
      return {SymbolSet::all_bytes(), SymbolSet::all(), 0, unbounded};
    case Kind::step_back:
      return {SymbolSet::all(), SymbolSet::all(), 0, 0};
    default:
      return zero_width();
  }
}

enum class Edge { front, back };

// Whether each way through the node has one of the two assertions at that edge.
bool is_edged_by(const Node& node, Edge edge, Assertion one, Assertion other) {
  const auto edged = [&](const Node& child) { return is_edged_by(child, edge, one, other); };
  switch (node.kind) {
    case Kind::assertion:
      return node.assertion == one || node.assertion == other;
    case Kind::sequence:
      return !node.children.empty() && edged(edge == Edge::front ? node.child() : node.children.back());
    case Kind::repeat:
      return node.min > 0 && edged(node.child());
    case Kind::alternation:
    case Kind::group:
    case Kind::atomic:
      return std::ranges::all_of(node.children, edged);
    default:
      return false;
  }
}

}  // namespace

void summarize(Node& node) {
  for (Node& child : node.children) summarize(child);
  node.summary = summary_of(node);
}

bool uses_subject_start(const Node& node) {
  if (node.kind != Kind::assertion) return std::ranges::any_of(node.children, uses_subject_start);
  return node.assertion == Assertion::subject_start || node.assertion == Assertion::search_start ||
         node.assertion == Assertion::line_start;
}

Starts where_matches_start(const Node& root) {
  if (is_edged_by(root, Edge::front, Assertion::subject_start, Assertion::search_start)) return Starts::at_offset;
  if (is_edged_by(root, Edge::front, Assertion::subject_start, Assertion::line_start)) return Starts::at_line_start;
  return Starts::anywhere;
}

u32 max_tail(const Node& root) {
  if (!is_edged_by(root, Edge::back, Assertion::subject_end, Assertion::last_line_end)) return unbounded;
  return add_lengths(root.summary.max_length, 1);  // $ may stand before a final newline.
}

}  // namespace baleen::regex
