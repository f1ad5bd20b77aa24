#include "match/regex/parser.hpp"

#include "match/regex/byte_syntax.hpp"
#include "match/regex/reference_syntax.hpp"

namespace baleen::regex {
namespace {

constexpr size_t max_pattern_length = 64 * kib;
constexpr u32 max_nesting = 64;  // Every pass recurses, and real rules stay far below this.
constexpr u32 max_repeat = 65535;

struct Flags : RegexOptions {
  bool ignore_class_blanks = false;
  bool no_auto_capture = false;
  bool duplicate_names = false;
};

struct Bounds {
  u32 min, max;
};

// A brace that does not open {n}, {n,} or {n,m} is an ordinary character.
std::optional<Bounds> read_bounds(PatternReader& in) {
  if (in.accept("*")) return Bounds{0, unbounded};
  if (in.accept("+")) return Bounds{1, unbounded};
  if (in.accept("?")) return Bounds{0, 1};
  PatternReader ahead = in;
  if (!ahead.accept("{")) return std::nullopt;
  const auto low = ahead.number();
  const auto high = ahead.accept(",") ? ahead.number() : low;  // {,n} counts from 0, as it does since PCRE2 10.43
  if ((!low && !high) || !ahead.accept("}")) return std::nullopt;
  const u32 min = low.value_or(0);
  const u32 max = high.value_or(unbounded);
  if (min > max_repeat || (max > max_repeat && max != unbounded)) in.fail("a repeat count is above 65535");
  if (max < min) in.fail("the counts in {} are out of order");
  in = ahead;
  return Bounds{min, max};
}

bool sees_bounds(PatternReader in) { return read_bounds(in).has_value(); }

Node any_newline() {
  Node crlf = parent_node(Kind::sequence, byte_node(SymbolSet::of('\r')), byte_node(SymbolSet::of('\n')));
  Node single = byte_node(SymbolSet::of_ranges("\n\r\x85\x85"));
  return parent_node(Kind::atomic, parent_node(Kind::alternation, std::move(crlf), std::move(single)));
}

Node word_edge(bool start) {
  const SymbolSet word = SymbolSet::of_ranges("09AZ__az");
  Node inside = start ? byte_node(word) : parent_node(Kind::behind, byte_node(word));
  return parent_node(Kind::sequence, assertion_node(Assertion::word_boundary),
                     parent_node(Kind::look, std::move(inside)));
}

class Parser {
 public:
  Parser(std::string_view pattern, const RegexOptions& options) : in_{pattern}, flags_{options} {}

  ParsedPattern parse() && {
    parsed_.root = alternatives();
    if (!in_.at_end()) in_.fail("unmatched )");
    return std::move(parsed_);
  }

 private:
  Node alternatives(bool reset_numbers = false) {
    Node node{.kind = Kind::alternation};
    const u32 first_group = last_group_;
    u32 highest_group = last_group_;
    do {
      if (reset_numbers) last_group_ = first_group;
      node.children.push_back(sequence());
      highest_group = greater(highest_group, last_group_);
    } while (in_.accept("|"));
    last_group_ = highest_group;
    return node;
  }

  Node sequence() {
    Node node;
    for (skip_ignored(); !in_.at_end() && (in_.quoting || !(in_.sees("|") || in_.sees(")"))); skip_ignored()) {
      if (auto anchor = in_.quoting ? std::nullopt : read_anchor())
        node.children.push_back(std::move(*anchor));
      else if (auto item = atom())
        node.children.push_back(quantified(std::move(*item)));
    }
    return node;
  }

  void skip_ignored() {
    for (;;) {
      if (in_.accept_quote_mark()) continue;
      if (in_.quoting) return;
      const u32 next = in_.peek();
      if (in_.accept("(?#")) {
        if (!in_.skip_past(')')) in_.fail("missing ) after a comment");
      } else if (flags_.extended && next == '#') {
        in_.skip_past('\n');
      } else if (flags_.extended && (next == ' ' || (next >= '\t' && next <= '\r') || next == 0x85)) {
        in_.skip(1);
      } else {
        return;
      }
    }
  }

  Node quantified(Node item) {
    skip_ignored();
    const auto bounds = in_.quoting ? std::nullopt : read_bounds(in_);
    if (!bounds) return item;
    skip_ignored();
    const bool possessive = !in_.quoting && in_.accept("+");
    Node node = parent_node(Kind::repeat, std::move(item));
    node.min = bounds->min;
    node.max = bounds->max;
    if (possessive) return parent_node(Kind::atomic, std::move(node));
    node.lazy = (!in_.quoting && in_.accept("?")) != flags_.ungreedy;
    return node;
  }

  // Reads an item that may not be repeated, if one follows.
  std::optional<Node> read_anchor() {
    if (in_.accept("^")) return assertion_node(flags_.multiline ? Assertion::line_start : Assertion::subject_start);
    if (in_.accept("$")) {
      if (flags_.multiline) return assertion_node(Assertion::line_end);
      return assertion_node(flags_.dollar_end_only ? Assertion::subject_end : Assertion::last_line_end);
    }
    if (in_.accept("\\A")) return assertion_node(Assertion::subject_start);
    if (in_.accept("\\G")) return assertion_node(Assertion::search_start);
    if (in_.accept("\\Z")) return assertion_node(Assertion::last_line_end);
    if (in_.accept("\\z")) return assertion_node(Assertion::subject_end);
    if (in_.accept("\\b")) return assertion_node(Assertion::word_boundary);
    if (in_.accept("\\B")) return assertion_node(Assertion::not_word_boundary);
    if (in_.accept("(*F)") || in_.accept("(*FAIL)")) return failing_node();
    if (!in_.accept("\\K")) return std::nullopt;
    if (open_looks_ != 0) in_.fail("\\K is not allowed in a look-around");
    return Node{.kind = Kind::reset_begin};
  }

  // Gives nothing for a change of flags.
  std::optional<Node> atom() {
    if (in_.quoting) return literal(in_.take());
    if (sees_bounds(in_)) in_.fail("a quantifier follows nothing that can be repeated");
    if (in_.accept("[[:<:]]")) return word_edge(true);
    if (in_.accept("[[:>:]]")) return word_edge(false);
    switch (const u32 symbol = in_.take()) {
      case '(':
        return parenthesis();
      case '[':
        return byte_node(read_class(in_, flags_.caseless, flags_.ignore_class_blanks));
      case '.':
        return byte_node(flags_.dot_all ? SymbolSet::all_bytes() : SymbolSet::of('\n').other_bytes());
      case '\\':
        return escape();
      default:
        return literal(symbol);
    }
  }

  Node literal(u32 byte) const {
    return byte_node(flags_.caseless ? SymbolSet::of(byte).with_both_cases() : SymbolSet::of(byte));
  }

  Node with_case_rule(Node reference) const {
    reference.caseless = flags_.caseless;
    return reference;
  }

  Node escape() {
    if (const auto set = read_set_escape(in_)) return byte_node(*set);
    if (auto reference = read_reference_escape(in_, last_group_)) return with_case_rule(std::move(*reference));
    if (in_.accept("C")) return byte_node(SymbolSet::all_bytes());
    if (in_.accept("R")) return any_newline();
    if (!in_.accept("N")) return literal(read_byte_escape(in_));
    if (in_.sees("{") && !sees_bounds(in_)) in_.fail("\\N{name} needs Unicode");
    return byte_node(SymbolSet::of('\n').other_bytes());
  }

  std::optional<Node> parenthesis() {
    if (in_.sees("*") && (is_letter(in_.peek(1)) || in_.sees("*:"))) in_.unsupported("verbs and settings in (*...)");
    if (!in_.accept("?")) return flags_.no_auto_capture ? body(flags_) : capture({});
    if (in_.sees("C")) in_.unsupported("callouts");
    if (in_.sees("*") || in_.sees("<*")) in_.unsupported("non-atomic assertions");
    if (auto reference = read_reference_group(in_, last_group_)) return with_case_rule(std::move(*reference));
    if (auto test = read_look()) {
      if (!test->negated) return std::move(test->node);
      return parent_node(Kind::conditional, std::move(test->node), failing_node(), Node{});
    }
    if (in_.accept("|")) return body(flags_, true);
    if (in_.accept(">")) return parent_node(Kind::atomic, body(flags_));
    if (in_.accept("(")) return conditional();
    if (in_.accept("<") || in_.accept("P<")) return capture(">");
    if (in_.accept("'")) return capture("'");
    const Flags changed = read_flags();
    if (in_.accept(":")) return body(changed);
    in_.expect(")");
    flags_ = changed;
    return std::nullopt;
  }

  // Reads alternatives through the closing parenthesis.
  Node body(Flags inner_flags, bool reset_numbers = false) {
    enter_nesting();
    const Flags outer_flags = std::exchange(flags_, inner_flags);
    Node node = alternatives(reset_numbers);
    in_.expect(")");
    flags_ = outer_flags;
    --nesting_;
    return node;
  }

  void enter_nesting() {
    if (++nesting_ > max_nesting) in_.fail("parentheses are nested too deeply: over 64 levels");
  }

  Node capture(std::string_view name_closer) {
    const u32 group = ++last_group_;
    parsed_.group_count = greater(parsed_.group_count, group);
    if (!name_closer.empty()) name_group(group, in_.group_name());
    in_.expect(name_closer);
    Node node = parent_node(Kind::group, body(flags_));
    node.group = group;
    return node;
  }

  void name_group(u32 group, std::string_view name) {
    const auto [known, is_new] = name_of_group_.emplace(group, name);
    if (known->second != name) in_.fail("groups with the same number have different names");
    if (!is_new) return;
    std::vector<u32>& groups = parsed_.groups_by_name[name];
    if (!groups.empty() && !flags_.duplicate_names) in_.fail("two groups are named " + std::string{name});
    groups.push_back(group);
  }

  struct Test {
    Node node;
    bool negated = false;
  };

  std::optional<Test> read_look() {
    const bool behind = in_.sees("<=") || in_.sees("<!");
    if (!behind && !in_.sees("=") && !in_.sees("!")) return std::nullopt;
    in_.skip(behind);
    const bool negated = in_.take() == '!';
    ++open_looks_;
    Node node = body(flags_);
    --open_looks_;
    if (behind)
      for (Node& alternative : node.children) alternative = parent_node(Kind::behind, std::move(alternative));
    return Test{parent_node(Kind::look, std::move(node)), negated};
  }

  Test condition() {
    if (in_.sees("*") || in_.sees("?C")) in_.unsupported("verbs and callouts in conditions");
    if (!in_.accept("?")) return {read_group_condition(in_, last_group_)};
    enter_nesting();
    auto test = read_look();
    --nesting_;
    if (!test) in_.fail("a condition must be a group or a look-around");
    return std::move(*test);
  }

  Node conditional() {
    const bool defines = in_.accept("DEFINE)");
    Test test = defines ? Test{failing_node()} : condition();
    std::vector<Node> branches = body(flags_).children;
    if (branches.size() > (defines ? 1 : 2)) in_.fail("a conditional group has too many branches");
    branches.resize(2);
    return parent_node(Kind::conditional, std::move(test.node), std::move(branches[test.negated]),
                       std::move(branches[!test.negated]));
  }

  Flags read_flags() {
    Flags flags = flags_;
    const bool reset = in_.accept("^");
    if (reset) {
      flags.caseless = flags.multiline = flags.dot_all = flags.no_auto_capture = false;
      flags.extended = flags.ignore_class_blanks = false;
    }
    read_flag_letters(flags, true);
    if (!reset && in_.accept("-")) read_flag_letters(flags, false);
    if (!in_.sees(":") && !in_.sees(")")) in_.fail("unknown flag or kind of group after (?");
    return flags;
  }

  void read_flag_letters(Flags& flags, bool value) {
    for (bool doubled_x = false;;) {
      if (in_.accept("i"))
        flags.caseless = value;
      else if (in_.accept("m"))
        flags.multiline = value;
      else if (in_.accept("n"))
        flags.no_auto_capture = value;
      else if (in_.accept("s"))
        flags.dot_all = value;
      else if (in_.accept("J"))
        flags.duplicate_names = value;
      else if (in_.accept("U"))
        flags.ungreedy = value;
      else if (in_.accept("x")) {
        doubled_x |= in_.accept("x");
        flags.extended = value;
        flags.ignore_class_blanks = value && doubled_x;
      } else
        return;
    }
  }

  PatternReader in_;
  Flags flags_;
  ParsedPattern parsed_;
  std::map<u32, std::string_view> name_of_group_;
  u32 last_group_ = 0;
  u32 nesting_ = 0;
  u32 open_looks_ = 0;
};

}  // namespace

ParsedPattern parse(std::string_view pattern, const RegexOptions& options) {
  if (pattern.size() > max_pattern_length) throw Error{"the regex is longer than 64 KiB"};
  return Parser{pattern, options}.parse();
}

}  // namespace baleen::regex
