#include "rules/snort/buffer_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rules/keywords/keyword_table.hpp"
#include "rules/snort/values.hpp"

namespace baleen::snort {
namespace {

// Each byte becomes a character of `size` bytes.
std::string widened(std::string_view text, size_t size, bool little_endian) {
  std::string wide = take_prefix(text, "!") ? "!\"|" : "\"|";
  const std::string zeros(2 * (size - 1), '0');
  for (const char c : parse_pattern(quoted(text))) {
    const std::string digits = fmt::format("{:02x}", static_cast<u8>(c));
    wide += little_endian ? digits + zeros : zeros + digits;
  }
  return wide + "|\"";
}

// Suricata counts a relative position from 1, and an absolute one from 0.
RuleOption has_bytes(u64 count, bool relative, bool negated) {
  return {"isdataat",
          fmt::format("{}{}{}", negated ? "!" : "", relative ? count : count - 1, relative ? ",relative" : "")};
}

bool is_word_relative(std::string_view setting) { return lowered(setting) == "relative"; }

}  // namespace

RuleOptions BufferTests::translate(const RuleOption& test) {
  if (test.name == "content") return content(test.value);
  if (test.name == "pcre" || test.name == "regex") return {expression(test)};
  if (test.name == "bufferlen") return length(test.value);
  if (test.name == "isdataat") return {data_at(test.value)};
  if (test.name.starts_with("ber_")) cursor_moved_ = true;
  if (test.name.starts_with("ber_") || test.name == "asn1") return {test};
  return {bytes(test)};
}

RuleOptions BufferTests::content(std::string_view value) {
  const auto [text, settings] = split_quoted(value);
  const bool negated = text.starts_with('!');
  RuleOptions options{{"content", text}};
  size_t character_size = 1;
  bool little_endian = false;
  for (const std::string_view setting : settings) {
    auto [word, argument] = split_word(setting);
    if (word == "distance" && !cursor_moved_) word = "offset";
    if (word == "within" && !cursor_moved_) word = "depth";
    if (word == "offset" && argument.starts_with('-')) throw Unsupported("it starts before its buffer");
    if (word == "width") {
      character_size = choose<size_t>(argument, {{"8", 1}, {"16", 2}, {"32", 4}});
    } else if (word == "endian") {
      little_endian = choose<bool>(argument, {{"big", false}, {"little", true}});
    } else if (word == "nocase" || word == "offset" || word == "depth" || word == "distance" || word == "within") {
      if (word != "nocase" || std::ranges::count(options, word, &RuleOption::name) == 0)
        options.push_back({word, std::string{argument}});
    } else if (word == "fast_pattern") {
      if (!negated) options.push_back({word});
    } else if (word != "fast_pattern_offset" && word != "fast_pattern_length") {
      refuse("'{}' is not one of its options", setting);
    }
  }
  if (character_size > 1) options[0].value = widened(text, character_size, little_endian);
  cursor_moved_ = cursor_moved_ || !negated;
  return options;
}

RuleOption BufferTests::expression(const RuleOption& test) {
  const auto [text, settings] = test.name == "regex" ? split_quoted(test.value) : QuotedValue{test.value};
  std::string_view rest = text;
  const bool negated = take_prefix(rest, "!");
  std::string_view body = unquoted(rest);
  std::string flags;
  if (const size_t end = body.rfind('/'); body.starts_with('/') && end > 0) {
    flags = body.substr(end + 1);
    body = body.substr(1, end - 1);
  } else if (test.name == "pcre") {
    refuse("it takes the form \"/expression/flags\"");
  }
  for (const std::string_view setting : settings) {
    flags += choose<std::string_view>(
        setting, {{"nocase", "i"}, {"dotall", "s"}, {"multiline", "m"}, {"relative", "R"}, {"fast_pattern", ""}});
  }
  if (const size_t at = flags.find_first_not_of("ismxAEGRO"); at != std::string::npos)
    refuse("'{}' is not a flag", flags[at]);
  if (!cursor_moved_) std::erase(flags, 'R');
  cursor_moved_ = cursor_moved_ || !negated;
  return {"pcre", fmt::format("{}\"/{}/{}\"", negated ? "!" : "", body, flags)};
}

RuleOptions BufferTests::length(std::string_view value) const {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2 || (parts.size() == 2 && !is_word_relative(parts[1])))
    refuse("it takes a range, and then 'relative'");
  const u64 largest = largest_value("bufferlen");
  const std::string text = translate_range(parts[0], largest);
  const bool relative = is_relative(parts);
  if (!relative && !in_payload_) return {{"bsize", text}};
  const Range range = parse_range(text, largest);
  if (range.negated) throw Unsupported("the length of a payload, or of the rest of a buffer, cannot be negated");
  RuleOptions options;
  if (range.low > 0) options.push_back(has_bytes(range.low, relative, false));
  if (range.high < largest) options.push_back(has_bytes(range.high + 1, relative, true));
  return options;
}

RuleOption BufferTests::data_at(std::string_view value) const {
  const bool negated = take_prefix(value, "!");
  const std::vector<std::string_view> parts = split(value, ',');
  for (size_t i = 1; i < parts.size(); ++i) choose<bool>(parts[i], {{"relative", true}, {"rawbytes", false}});
  const bool relative = is_relative(parts);
  if (parts[0].empty() || is_digit(static_cast<u8>(parts[0][0]))) {
    return has_bytes(parse_unsigned(parts[0], 0xffff) + 1, relative, negated);
  }
  if (!relative) return {"isdataat", fmt::format("{}{}", negated ? "!" : "", parts[0])};
  if (negated) throw Unsupported("a relative position in a variable cannot be negated");
  return {"byte_test", fmt::format("1,>=,0,{},relative", parts[0])};  // holds if the byte is there
}

RuleOption BufferTests::bytes(const RuleOption& test) {
  std::vector<std::string_view> parts = split(test.value, ',');
  if (!cursor_moved_) std::erase_if(parts, is_word_relative);
  cursor_moved_ = cursor_moved_ || test.name == "byte_jump" || test.name == "byte_extract" || test.name == "byte_math";
  return {test.name, fmt::format("{}", fmt::join(parts, ","))};
}

bool BufferTests::is_relative(const std::vector<std::string_view>& settings) const {
  return cursor_moved_ && std::ranges::any_of(settings, is_word_relative);
}

}  // namespace baleen::snort
