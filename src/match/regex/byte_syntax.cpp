#include "match/regex/byte_syntax.hpp"

namespace baleen::regex {
namespace {

using namespace std::string_view_literals;

struct NamedRanges {
  std::string_view name;
  std::string_view bounds;
};

constexpr NamedRanges escape_sets[] = {
    {"d", "09"}, {"h", "\t\t  \xa0\xa0"}, {"s", "\t\r  "}, {"v", "\n\r\x85\x85"}, {"w", "09AZ__az"},
};

constexpr NamedRanges posix_sets[] = {
    {"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"ascii", "\0\x7f"sv}, {"blank", "\t\t  "},  {"cntrl", "\0\x1f\x7f\x7f"sv},
    {"digit", "09"},     {"graph", "!~"},   {"lower", "az"},       {"print", " ~"},      {"punct", "!/:@[`{~"},
    {"space", "\t\r  "}, {"upper", "AZ"},   {"word", "09AZ__az"},  {"xdigit", "09AFaf"},
};

u32 checked_byte(const PatternReader& in, u32 value) {
  if (value > 0xff) in.fail("a character code is above 255");
  return value;
}

u32 read_braced_code(PatternReader& in, u32 base) {
  in.expect("{");
  const auto code = in.number(base);
  if (!code) in.fail("missing digits in a character code");
  in.expect("}");
  return checked_byte(in, *code);
}

u32 read_control_code(PatternReader& in) {
  const u32 symbol = in.take();
  if (symbol < ' ' || symbol > '~') in.fail("\\c must be followed by a printable ASCII character");
  return (is_letter(symbol) ? symbol & ~0x20u : symbol) ^ 0x40;
}

// After a [: the length of ":name:]", or of the like with . or =, if that is what follows; else 0.
size_t posix_item_length(std::string_view text) {
  if (text.empty() || ":.="sv.find(text[0]) == std::string_view::npos) return 0;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '\\' && (text[i + 1] == ']' || text[i + 1] == '\\'))
      ++i;
    else if (text[i] == ']' || (text[i] == '[' && text[i + 1] == text[0]))
      return 0;
    else if (text[i] == text[0] && text[i + 1] == ']')
      return i + 2;
  }
  return 0;
}

class ClassReader {
 public:
  ClassReader(PatternReader& in, bool caseless, bool ignore_blanks)
      : in_{in}, caseless_{caseless}, ignore_blanks_{ignore_blanks} {}

  SymbolSet read() {
    if (posix_item_length(in_.rest()) != 0) in_.fail("a POSIX class belongs inside a class, as in [[:alpha:]]");
    skip_ignored();
    const bool negated = accept_syntax("^");
    SymbolSet set;
    do set |= read_member();
    while (!accept_syntax("]"));
    if (caseless_) set = set.with_both_cases();
    return negated ? set.other_bytes() : set;
  }

 private:
  void skip_ignored() {
    while (in_.accept_quote_mark() || (ignore_blanks_ && !in_.quoting && (in_.accept(" ") || in_.accept("\t")))) {
    }
  }

  bool accept_syntax(std::string_view text) {
    if (in_.quoting || !in_.accept(text)) return false;
    if (text != "]") skip_ignored();
    return true;
  }

  SymbolSet read_member() {
    if (const auto named = read_named_set()) {
      if (in_.sees("-") && !in_.sees("-]")) in_.fail("a range in a class begins with a set of characters");
      skip_ignored();
      return *named;
    }
    const u32 first = read_byte();
    if (!accept_syntax("-")) return SymbolSet::of(first);
    if (!in_.quoting && in_.sees("]")) return SymbolSet::of(first) | SymbolSet::of('-');
    if (read_named_set()) in_.fail("a range in a class ends with a set of characters");
    const u32 last = read_byte();
    if (last < first) in_.fail("a range in a class is out of order");
    return SymbolSet::between(first, last);
  }

  std::optional<SymbolSet> read_named_set() {
    if (in_.quoting) return std::nullopt;
    if (in_.sees("[")) return read_posix_set();
    PatternReader ahead = in_;
    const auto set = ahead.accept("\\") ? read_set_escape(ahead) : std::nullopt;
    if (set) in_ = ahead;
    return set;
  }

  std::optional<SymbolSet> read_posix_set() {
    const size_t length = posix_item_length(in_.rest().substr(1));
    if (length == 0) return std::nullopt;
    if (!in_.sees("[:")) in_.fail("PCRE has no POSIX collating elements");
    const bool negated = in_.sees("[:^");
    const std::string_view name = in_.rest().substr(2 + negated, length - 3 - negated);
    for (const NamedRanges& posix : posix_sets) {
      if (posix.name != name) continue;
      in_.skip(length + 1);
      const SymbolSet plain = SymbolSet::of_ranges(posix.bounds);
      const SymbolSet set = caseless_ ? plain.with_both_cases() : plain;
      return negated ? set.other_bytes() : set;
    }
    in_.fail("unknown POSIX class");
  }

  u32 read_byte() {
    if (in_.at_end()) in_.fail("missing ]");
    u32 byte = in_.take();
    if (byte == '\\' && !in_.quoting) byte = in_.accept("b") ? '\b' : in_.accept("g") ? 'g' : read_byte_escape(in_);
    skip_ignored();
    return byte;
  }

  PatternReader& in_;
  bool caseless_;
  bool ignore_blanks_;
};

}  // namespace

std::optional<SymbolSet> read_set_escape(PatternReader& in) {
  const u32 letter = in.peek() | 0x20;
  if (letter == 'p' || in.sees("X")) in.unsupported("Unicode properties");
  for (const NamedRanges& escape : escape_sets) {
    if (letter != static_cast<u8>(escape.name[0])) continue;
    const SymbolSet set = SymbolSet::of_ranges(escape.bounds);
    return in.take() == letter ? set : set.other_bytes();
  }
  return std::nullopt;
}

u32 read_byte_escape(PatternReader& in) {
  if (in.at_end()) in.fail("the pattern ends in a backslash");
  if (const auto octal = in.number(8, 3)) return checked_byte(in, *octal);
  const u32 symbol = in.take();
  switch (symbol) {
    case 'a':
      return '\a';
    case 'c':
      return read_control_code(in);
    case 'e':
      return 0x1b;
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'o':
      return read_braced_code(in, 8);
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case 'x':
      return in.sees("{") ? read_braced_code(in, 16) : in.number(16, 2).value_or(0);
    default:
      break;
  }
  if (is_letter(symbol)) in.fail(std::string{"\\"} + static_cast<char>(symbol) + " has no meaning here");
  return symbol;
}

SymbolSet read_class(PatternReader& in, bool caseless, bool ignore_blanks) {
  return ClassReader{in, caseless, ignore_blanks}.read();
}

}  // namespace baleen::regex
