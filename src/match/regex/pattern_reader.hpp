#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "match/regex/scan.hpp"

namespace baleen::regex {

// A cursor over a pattern. Its errors say where it stands.
class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : pattern_{pattern}, rest_{pattern} {}

  bool quoting = false;  // Between \Q and \E.

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  bool sees(std::string_view text) const { return rest_.starts_with(text); }
  u32 peek(size_t ahead = 0) const { return ahead < rest_.size() ? static_cast<u8>(rest_[ahead]) : end_symbol; }
  void skip(size_t count) { rest_.remove_prefix(lesser(count, rest_.size())); }

  u32 take() {
    const u32 symbol = peek();
    skip(1);
    return symbol;
  }

  bool accept(std::string_view text) {
    if (!sees(text)) return false;
    skip(text.size());
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail("missing " + std::string{text});
  }

  bool skip_past(char terminator) {
    const size_t offset = rest_.find(terminator);
    skip(offset == std::string_view::npos ? rest_.size() : offset + 1);
    return offset != std::string_view::npos;
  }

  bool accept_quote_mark() {
    if (accept("\\E"))
      quoting = false;
    else if (!quoting && accept("\\Q"))
      quoting = true;
    else
      return false;
    return true;
  }

  // Saturates, so that the caller's range check sees any number that is too large.
  std::optional<u32> number(u32 base = 10, u32 max_digits = unbounded) {
    constexpr u32 ceiling = 1 << 24;
    if (digit_value(peek()) >= base) return std::nullopt;
    u32 value = 0;
    for (u32 i = 0; i < max_digits && digit_value(peek()) < base; ++i)
      value = lesser(value * base + digit_value(take()), ceiling);
    return value;
  }

  std::string_view group_name() {
    constexpr size_t max_length = 128;
    size_t length = 0;
    while (is_word(peek(length))) ++length;
    if (length == 0 || is_digit(peek())) fail("a group name must begin with a letter or _");
    if (length > max_length) fail("a group name has more than 128 characters");
    const std::string_view name = rest_.substr(0, length);
    skip(length);
    return name;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw Error{cause + place()}; }
  [[noreturn]] void unsupported(const std::string& what) const {
    throw Unsupported{what + " are not supported" + place()};
  }

 private:
  static u32 digit_value(u32 symbol) {
    if (is_digit(symbol)) return symbol - '0';
    return is_letter(symbol) ? (symbol | 0x20) - 'a' + 10 : none;
  }

  std::string place() const { return " (offset " + std::to_string(pattern_.size() - rest_.size()) + " of the regex)"; }

  std::string_view pattern_;
  std::string_view rest_;
};

}  // namespace baleen::regex
