#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "rules/operation.hpp"

// Reads the small pieces of a rule. Each throws Error with words that the rule's author can act on.
namespace baleen {

// Leaves out the middle of a message that quotes a long piece of input.
std::string abridged(std::string message);

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(abridged(fmt::format(format, std::forward<Arguments>(arguments)...)));
}

// The first word in lower case, and what follows it.
std::pair<std::string, std::string_view> split_word(std::string_view text);

// Removes a prefix, and the white space after it, if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix);

// What lies between the quotes, with its escapes.
std::string_view quoted(std::string_view text);
// The same, if there are quotes.
std::string_view unquoted(std::string_view text);

// Decimal, or hexadecimal after 0x.
u64 parse_unsigned(std::string_view text, u64 highest = max_u64);
i64 parse_signed(std::string_view text, i64 lowest, i64 highest);

// The same with a unit, such as 4kb, if it has one.
u64 parse_quantity(std::string_view text, u64 highest);

// The bytes that pairs of digits stand for.
std::string parse_hex(std::string_view digits);

// Options such as "bytes 4, relative", in any order and each at most once.
class NamedOptions {
 public:
  NamedOptions(std::string_view text, std::initializer_list<std::string_view> names);

  bool has(const std::string& name) const { return values_.contains(name); }
  std::string_view text(const std::string& name) const { return values_.at(name); }
  // 0 if it is not given.
  u32 number(const std::string& name, u32 highest) const;

 private:
  std::map<std::string, std::string_view> values_;
};

// Such as 5, !5, <=5, 5<>10 or 5-10 (both without their ends), or &0xf0=0x10.
Range parse_range(std::string_view text, u64 highest);

template <class T>
T choose(std::string_view word, std::initializer_list<std::pair<std::string_view, T>> choices) {
  const std::string wanted = lowered(word);
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == wanted) return value;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  refuse("'{}' is not one of {}", word, names);
}

}  // namespace baleen
