#include "report/json_line.hpp"

#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace baleen {
namespace {

constexpr u32 deepest_nesting = 64;

// Takes \uXXXX off the text's start.
std::optional<u32> take_code_unit(std::string_view& text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  u32 unit = 0;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return std::nullopt;
  text.remove_prefix(6);
  return unit;
}

std::optional<u32> take_code_point(std::string_view& text) {
  const std::optional<u32> high = take_code_unit(text);
  if (!high || *high >> 10 != 0xd800 >> 10) return high;
  std::string_view after = text;
  const std::optional<u32> low = take_code_unit(after);
  if (!low || *low >> 10 != 0xdc00 >> 10) return high;
  text = after;
  return 0x10000 + ((*high & 0x3ff) << 10 | (*low & 0x3ff));
}

void append_utf8(u32 code, std::string& text) {
  const u32 more = code < 0x80 ? 0 : (code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3));
  text += static_cast<char>(more == 0 ? code : (0xff80U >> more | code >> 6 * more));
  for (u32 left = more; left-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
}

// An escape that JSON lacks stays as it was written.
std::string unescaped(std::string_view rest) {
  constexpr std::string_view spelling = "\"\\/bfnrt";
  constexpr std::string_view meaning = "\"\\/\b\f\n\r\t";
  std::string text;
  for (size_t at = 0; (at = rest.find('\\')) != std::string_view::npos && at + 1 < rest.size();) {
    text += rest.substr(0, at);
    rest.remove_prefix(at);
    if (const std::optional<u32> code = take_code_point(rest)) {
      append_utf8(*code, text);
    } else {
      const size_t known = spelling.find(rest[1]);
      text += known == std::string_view::npos ? rest.substr(0, 2) : meaning.substr(known, 1);
      rest.remove_prefix(2);
    }
  }
  text += rest;
  return text;
}

}  // namespace

bool JsonLine::parse(std::string_view line) {
  rest_ = line;
  values_.clear();
  if (!read_value({}, 0)) return false;
  skip_spaces();
  return rest_.empty() && values_[0].json.starts_with('{');
}

std::string JsonLine::text(std::string_view path) const {
  const std::string_view json = find(path);
  if (json.starts_with('"')) return unescaped(json.substr(1, json.size() - 2));
  return std::string{!json.empty() && is_digit(json[0]) ? json : ""};
}

std::optional<u64> JsonLine::number(std::string_view path) const { return parse_number<u64>(find(path)); }

std::string_view JsonLine::find(std::string_view path) const {
  size_t at = 0;
  while (!path.empty()) {
    const std::string_view key = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    const size_t end = values_[at].next;
    for (++at; at < end && values_[at].key != key;) at = values_[at].next;
    if (at == end) return {};
    if (values_[at].json.starts_with('[') && values_[at].next > at + 1) ++at;
  }
  return values_[at].json;
}

bool JsonLine::read_value(std::string_view key, u32 depth) {
  skip_spaces();
  if (rest_.empty() || depth > deepest_nesting) return false;
  const size_t index = values_.size();
  const char* start = rest_.data();
  values_.emplace_back();
  const bool is_whole = *start == '"' ? skip_string()
                        : take('{')   ? read_items('}', depth)
                        : take('[')   ? read_items(']', depth)
                                      : skip_word();
  values_[index] = {key, {start, rest_.data()}, values_.size()};
  return is_whole;
}

bool JsonLine::read_items(char closing, u32 depth) {
  if (take(closing)) return true;
  do {
    std::string_view key;
    if (closing == '}') {
      skip_spaces();
      const char* start = rest_.data();
      if (!rest_.starts_with('"') || !skip_string()) return false;
      key = {start + 1, rest_.data() - 1};
      if (!take(':')) return false;
    }
    if (!read_value(key, depth + 1)) return false;
  } while (take(','));
  return take(closing);
}

bool JsonLine::skip_string() {
  for (size_t at = 1; at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
    if (rest_[at] != '"') continue;
    rest_.remove_prefix(at + 1);
    return true;
  }
  return false;
}

bool JsonLine::skip_word() {
  const auto is_in_word = [](u8 c) {
    return is_digit(c) || is_lower(c) || c == 'E' || c == '.' || c == '-' || c == '+';
  };
  const std::string_view word{rest_.begin(), std::ranges::find_if_not(rest_, is_in_word)};
  rest_.remove_prefix(word.size());
  return !word.empty() && (is_digit(word[0]) || word[0] == '-' || word == "true" || word == "false" || word == "null");
}

void JsonLine::skip_spaces() {
  while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\t' || rest_[0] == '\r')) rest_.remove_prefix(1);
}

bool JsonLine::take(char letter) {
  skip_spaces();
  if (!rest_.starts_with(letter)) return false;
  rest_.remove_prefix(1);
  return true;
}

}  // namespace baleen
