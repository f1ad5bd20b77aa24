#include "match/regex/reference_syntax.hpp"

namespace baleen::regex {
namespace {

bool sees_group_number(const PatternReader& in) { return is_digit(in.peek(in.sees("+") || in.sees("-") ? 1 : 0)); }

Node read_numbered(PatternReader& in, Kind kind, u32 groups_so_far) {
  if (!sees_group_number(in)) in.fail("missing group number");
  const u32 sign = is_digit(in.peek()) ? 0 : in.take();
  u32 group = *in.number();
  if (group == 0 && sign == 0 && kind == Kind::call) in.unsupported("recursive patterns");
  if (group == 0 || (sign == '-' && group > groups_so_far)) in.fail("reference to a group that does not exist");
  if (sign != 0) group = sign == '+' ? groups_so_far + group : groups_so_far + 1 - group;
  return {.kind = kind, .group = group};
}

Node read_named(PatternReader& in, Kind kind, std::string_view closer) {
  Node node{.kind = kind, .group_name = in.group_name()};
  in.expect(closer);
  return node;
}

Node read_numbered_or_named(PatternReader& in, Kind kind, std::string_view closer, u32 groups_so_far) {
  if (!sees_group_number(in)) return read_named(in, kind, closer);
  Node node = read_numbered(in, kind, groups_so_far);
  in.expect(closer);
  return node;
}

// Digits that name no group so far are an octal code instead, unless they cannot be one.
std::optional<Node> read_digit_escape(PatternReader& in, u32 groups_so_far) {
  PatternReader ahead = in;
  const u32 group = *ahead.number();
  if (group >= 10 && group > groups_so_far && in.peek() < '8') return std::nullopt;
  in = ahead;
  return Node{.kind = Kind::backreference, .group = group};
}

}  // namespace

std::optional<Node> read_reference_escape(PatternReader& in, u32 groups_so_far) {
  if (is_digit(in.peek()) && !in.sees("0")) return read_digit_escape(in, groups_so_far);
  if (in.accept("k<")) return read_named(in, Kind::backreference, ">");
  if (in.accept("k'")) return read_named(in, Kind::backreference, "'");
  if (in.accept("k{")) return read_named(in, Kind::backreference, "}");
  if (in.accept("g{")) return read_numbered_or_named(in, Kind::backreference, "}", groups_so_far);
  if (in.accept("g<")) return read_numbered_or_named(in, Kind::call, ">", groups_so_far);
  if (in.accept("g'")) return read_numbered_or_named(in, Kind::call, "'", groups_so_far);
  if (in.accept("g")) return read_numbered(in, Kind::backreference, groups_so_far);
  return std::nullopt;
}

std::optional<Node> read_reference_group(PatternReader& in, u32 groups_so_far) {
  if (in.sees("R)")) in.unsupported("recursive patterns");
  if (in.accept("P=")) return read_named(in, Kind::backreference, ")");
  if (in.accept("P>") || in.accept("&")) return read_named(in, Kind::call, ")");
  if (sees_group_number(in)) return read_numbered_or_named(in, Kind::call, ")", groups_so_far);
  return std::nullopt;
}

Node read_group_condition(PatternReader& in, u32 groups_so_far) {
  if (in.sees("R)") || in.sees("R&") || (in.sees("R") && is_digit(in.peek(1)))) in.unsupported("tests for recursion");
  if (in.sees("VERSION=") || in.sees("VERSION>=")) in.unsupported("tests of the PCRE version");
  if (in.accept("<")) return read_named(in, Kind::group_is_set, ">)");
  if (in.accept("'")) return read_named(in, Kind::group_is_set, "')");
  return read_numbered_or_named(in, Kind::group_is_set, ")", groups_so_far);
}

}  // namespace baleen::regex
