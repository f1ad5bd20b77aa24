#include "modules/classify/l7_syntax.hpp"

#include <bitset>

#include "base/ascii.hpp"
#include "rules/text.hpp"

// l7-filter replaces each \xHH by its byte, lowers pattern and subject, and only then reads the pattern, as one of
// Henry Spencer's V8 regexes. So \x2e is a wildcard, braces are plain, a backslash makes any character plain (\d is
// a d), and between brackets a backslash is itself.
namespace baleen {
namespace {

std::string decoded_and_lowered(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(1)) {
    u8 byte = text[0];
    if (text.size() >= 4 && text.starts_with("\\x") && digit_value(text[2]) < 16 && digit_value(text[3]) < 16) {
      byte = static_cast<u8>(digit_value(text[2]) * 16 + digit_value(text[3]));
      text.remove_prefix(3);
    }
    if (byte == 0) refuse("\\x00 can never match, since NUL bytes are left out of the traffic");
    bytes += static_cast<char>(to_lower(byte));
  }
  return bytes;
}

u8 take_l7_byte(std::string_view& rest, std::string_view fault) {
  if (rest.empty()) refuse("{}", fault);
  const u8 byte = rest.front();
  rest.remove_prefix(1);
  return byte;
}

std::string plain_byte(u32 byte) {
  return is_lower(byte) || is_digit(byte) ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
}

// Reads from after the [ through the ].
std::string translate_brackets(std::string_view& rest) {
  constexpr std::string_view unclosed = "a [ is not closed";
  const bool negated = rest.starts_with('^');
  rest.remove_prefix(negated);
  std::bitset<256> members;
  u32 last = take_l7_byte(rest, unclosed);
  members.set(last);
  for (u32 byte = 0; (byte = take_l7_byte(rest, unclosed)) != ']'; last = byte) {
    if (byte == '-' && !rest.starts_with(']')) {
      byte = take_l7_byte(rest, unclosed);
      if (byte < last) refuse("a range in [] is out of order");
      while (last < byte) members.set(last++);
    }
    members.set(byte);
  }

  // A lowered subject has no capitals, so a range that spans them must not bring in the small letters.
  std::string translated = negated ? "[^" : "[";
  for (u32 byte = 0; byte < members.size(); ++byte)
    if (members[byte] && !is_upper(byte)) translated += plain_byte(byte);
  return translated + "]";
}

}  // namespace

Pattern translate_l7_pattern(std::string_view text) {
  constexpr std::string_view repeats = "*+?", structure = "^$(|", repeatable = ".)";
  const std::string decoded = decoded_and_lowered(text);
  Pattern pattern{.caseless = true, .dot_all = true};
  bool may_repeat = false;
  int depth = 0;
  for (std::string_view rest = decoded; !rest.empty();) {
    const char next = rest.front();
    rest.remove_prefix(1);
    const auto is_among = [&](std::string_view set) { return set.find(next) != std::string_view::npos; };
    if (is_among(repeats) && !may_repeat) refuse("a {} follows nothing that can be repeated", next);
    may_repeat = !is_among(repeats) && !is_among(structure);
    depth += (next == '(') - (next == ')');
    if (depth < 0) refuse("a ) closes nothing");

    if (!may_repeat || is_among(repeatable))
      pattern.text += next;
    else if (next == '[')
      pattern.text += translate_brackets(rest);
    else
      pattern.text += plain_byte(next == '\\' ? take_l7_byte(rest, "the pattern ends in a backslash") : u8(next));
  }
  if (depth != 0) refuse("a ( is not closed");
  return pattern;
}

}  // namespace baleen
