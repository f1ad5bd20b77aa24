#include "rules/text.hpp"

#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"

namespace baleen {
namespace {

Range between(std::string_view low_text, std::string_view high_text, u64 highest) {
  const u64 low = parse_quantity(low_text, highest);
  const u64 high = parse_quantity(high_text, highest);
  if (high <= low || high - low < 2) refuse("no value lies between {} and {}", low, high);
  return {low + 1, high - 1};
}

Range parse_plain_range(std::string_view text, u64 highest) {
  if (take_prefix(text, "<=")) return {0, parse_quantity(text, highest)};
  if (take_prefix(text, ">=")) return {parse_quantity(text, highest), max_u64};
  if (take_prefix(text, "<")) {
    if (parse_quantity(text, highest) == 0) refuse("no value is below 0");
    return {0, parse_quantity(text, highest) - 1};
  }
  if (take_prefix(text, ">")) {
    if (parse_quantity(text, highest) == highest) refuse("no value is above {}", highest);
    return {parse_quantity(text, highest) + 1, max_u64};
  }
  for (const std::string_view mark : {"<>", "-"}) {
    const size_t at = text.find(mark);
    if (at != std::string_view::npos) return between(text.substr(0, at), text.substr(at + mark.size()), highest);
  }
  take_prefix(text, "=");
  const u64 value = parse_quantity(text, highest);
  return {value, value};
}

}  // namespace

std::string abridged(std::string message) {
  constexpr size_t kept_at_each_end = 500;
  if (message.size() <= 2 * kept_at_each_end) return message;
  return message.substr(0, kept_at_each_end) + "..." + message.substr(message.size() - kept_at_each_end);
}

std::pair<std::string, std::string_view> split_word(std::string_view text) {
  text = trimmed(text);
  const std::string_view word = text_of(first_word(bytes_of(text)));
  return {lowered(word), trimmed(text.substr(word.size()))};
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

std::string_view quoted(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') {
    refuse("the value must be in double quotes, with any ; in it written as \\;");
  }
  return text.substr(1, text.size() - 2);
}

std::string_view unquoted(std::string_view text) { return text.starts_with('"') ? quoted(text) : text; }

u64 parse_unsigned(std::string_view text, u64 highest) {
  text = trimmed(text);
  std::string_view digits = text;
  take_prefix(digits, "+");
  const bool hexadecimal = take_prefix(digits, "0x") || take_prefix(digits, "0X");
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end() || value > highest)
    refuse("'{}' is not a number from 0 to {}", text, highest);
  return value;
}

i64 parse_signed(std::string_view text, i64 lowest, i64 highest) {
  text = trimmed(text);
  std::string_view digits = text;
  const i64 sign = take_prefix(digits, "-") ? -1 : 1;
  const i64 value = sign * static_cast<i64>(parse_unsigned(digits, max_u64 / 2));
  if (value < lowest || value > highest) refuse("'{}' is not a number from {} to {}", text, lowest, highest);
  return value;
}

u64 parse_quantity(std::string_view text, u64 highest) {
  constexpr std::pair<std::string_view, u64> units[] = {{"kb", kib},  {"kib", kib}, {"mb", mib},
                                                        {"mib", mib}, {"gb", gib},  {"gib", gib}};
  const std::string lower = lowered(trimmed(text));
  for (const auto& [unit, size] : units) {
    if (lower.ends_with(unit))
      return size * parse_unsigned(lower.substr(0, lower.size() - unit.size()), highest / size);
  }
  return parse_unsigned(text, highest);
}

std::string parse_hex(std::string_view digits) {
  if (digits.size() % 2 != 0) refuse("{} has an odd number of digits", digits);
  std::string bytes(digits.size() / 2, '\0');
  for (size_t at = 0; at < digits.size(); ++at) {
    const u32 value = digit_value(static_cast<u8>(digits[at]));
    if (value == 16) refuse("'{}' is not a hexadecimal digit", digits[at]);
    bytes[at / 2] = static_cast<char>(static_cast<u8>(bytes[at / 2]) << 4 | value);
  }
  return bytes;
}

NamedOptions::NamedOptions(std::string_view text, std::initializer_list<std::string_view> names) {
  if (text.empty()) return;
  for (std::string_view option : split(text, ',')) {
    const std::string lower = lowered(option);
    const auto* name = std::ranges::find_if(names, [&](std::string_view known) { return lower.starts_with(known); });
    if (name == names.end()) refuse("'{}' is not one of its options", option);
    if (!values_.emplace(*name, trimmed(option.substr(name->size()))).second) refuse("'{}' is given twice", *name);
  }
}

u32 NamedOptions::number(const std::string& name, u32 highest) const {
  return has(name) ? static_cast<u32>(parse_unsigned(text(name), highest)) : 0;
}

Range parse_range(std::string_view text, u64 highest) {
  text = trimmed(unquoted(text));
  u64 mask = max_u64;
  if (take_prefix(text, "&")) {
    const size_t end = std::min(text.find_first_of("!="), text.size());
    mask = parse_unsigned(text.substr(0, end), highest);
    text.remove_prefix(end);
  }
  const bool negated = take_prefix(text, "!");
  Range range = parse_plain_range(text, highest);
  if (mask != max_u64 && (range.low != range.high || (range.low & ~mask) != 0))
    refuse("a mask takes = or != and a value within its bits");
  range.mask = mask;
  range.negated = negated;
  return range;
}

}  // namespace baleen
