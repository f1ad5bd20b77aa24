#include "rules/snort/values.hpp"

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "rules/text.hpp"

namespace baleen::snort {
namespace {

// Snort's isnotset is the negation of the whole list, and Suricata's negates each bit.
RuleOptions translate_flowbits(const RuleOption& option) {
  const std::vector<std::string_view> parts = split(option.value, ',');
  const std::string command = lowered(parts[0]);
  const bool has_group = parts.size() == 3;
  if (command == "setx" || command == "reset" || (has_group && (parts[1] == "any" || parts[1] == "all"))) {
    throw Unsupported("groups of flowbits cannot be tested or cleared");
  }
  if (parts.size() < 2 || parts.size() > 3) return {option};
  std::string names{parts[1]};
  if (names.find('&') != std::string::npos && names.find('|') != std::string::npos) refuse("it takes & or |, not both");
  if (command == "isnotset") {
    std::ranges::transform(names, names.begin(), [](char c) { return c == '&' ? '|' : (c == '|' ? '&' : c); });
  }
  RuleOptions options;
  for (const std::string_view name : split(names, '&'))
    options.push_back({"flowbits", fmt::format("{},{}", command, name)});
  return options;
}

// Snort's ! asks for none of the flags, and Suricata's for not all of them.
std::string translate_flag_test(const std::string& value, std::string_view alphabet) {
  std::string letters = lowered(split(value, ',')[0]);
  if (std::erase(letters, '!') == 0 || letters.size() < 2) return value;
  std::ranges::replace(letters, '1', 'c');
  std::ranges::replace(letters, '2', 'e');
  std::string others;
  for (const char flag : alphabet) {
    if (std::erase(letters, flag) == 0) others += static_cast<char>(to_upper(static_cast<u8>(flag)));
  }
  if (!trimmed(letters).empty()) refuse("'{}' is not one of the flags {}", letters, alphabet);
  return others.empty() ? "0" : "0," + others;
}

std::string translate_stream_size(const std::string& value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2) return value;  // Snort 2 writes it as Suricata does
  const size_t digits = std::min(parts[0].find_first_not_of("<>=! "), parts[0].size());
  if (parts[0].find('<', digits) != std::string_view::npos) throw Unsupported("it takes one bound, not a range");
  const std::string_view sign = trimmed(parts[0].substr(0, digits));
  const auto side = choose<std::string_view>(
      parts.size() == 2 ? parts[1] : "either",
      {{"either", "either"}, {"both", "both"}, {"to_server", "client"}, {"to_client", "server"}});
  return fmt::format("{},{},{}", side, sign.empty() ? "=" : (sign == "!" ? "!=" : sign), parts[0].substr(digits));
}

std::string translate_tag(const std::string& value) {
  if (!is_snort3_tag(value)) return value;
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() != 2) throw Unsupported("it takes one of packets, seconds and bytes");
  const auto [metric, count] = split_word(parts[1]);
  std::string_view end = parts[0];
  return take_prefix(end, "host_") ? fmt::format("host,{},{},{}", count, metric, end)
                                   : fmt::format("{},{},{}", parts[0], count, metric);
}

// Snort 3 names each part: "uuid U, version =1, any_frag".
std::string translate_interface(std::string_view value) {
  std::string parts;
  for (std::string_view part : split(value, ',')) {
    take_prefix(part, "uuid");
    const bool is_bare_version = take_prefix(part, "version") && !part.empty() && is_digit(static_cast<u8>(part[0]));
    parts.append(parts.empty() ? "" : ",").append(is_bare_version ? "=" : "").append(part);
  }
  return parts;
}

// Snort 3 parts them with spaces.
std::string translate_operations(std::string_view value) {
  std::string list{unquoted(value)};
  if (list.find(',') == std::string::npos) std::ranges::replace(list, ' ', ',');
  return list;
}

}  // namespace

QuotedValue split_quoted(std::string_view value) {
  size_t close = value.find('"');
  if (close == std::string_view::npos) return {std::string{value}};
  for (++close; close < value.size() && value[close] != '"';) close += value[close] == '\\' ? 2 : 1;
  std::string_view rest = trimmed(value.substr(std::min(close + 1, value.size())));
  if (!take_prefix(rest, ",")) return {std::string{value}};
  return {std::string{value.substr(0, close + 1)}, split(rest, ',')};
}

u64 largest_value(std::string_view name) {
  static const std::map<std::string_view, u64> largest{
      {"ack", max_u32},     {"bufferlen", 0xffff}, {"dsize", 0xffff}, {"fragoffset", 0xffff}, {"icmp_id", 0xffff},
      {"icmp_seq", 0xffff}, {"icode", 0xff},       {"id", 0xffff},    {"itype", 0xff},        {"seq", max_u32},
      {"tos", 0xff},        {"ttl", 0xff},         {"window", 0xffff}};
  const auto found = largest.find(name);
  return found == largest.end() ? 0 : found->second;
}

std::string translate_range(std::string_view range, u64 largest) {
  const size_t mark = range.find("<=>");
  if (mark == std::string_view::npos) return std::string{range};
  const u64 low = parse_unsigned(range.substr(0, mark), largest);
  const u64 high = parse_unsigned(range.substr(mark + 3), largest);
  if (high < low) refuse("the range {} runs backwards", range);
  if (low == 0) return fmt::format("<={}", high);
  return high == largest ? fmt::format(">={}", low) : fmt::format("{}<>{}", low - 1, high + 1);
}

bool is_empty_without_ends(std::string_view range) try {
  const size_t mark = range.find("<>");
  return mark != std::string_view::npos &&
         parse_unsigned(range.substr(mark + 2)) - parse_unsigned(range.substr(0, mark)) < 2;
} catch (const Error&) {
  return false;
}

bool is_snort3_tag(std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  return parts.size() > 1 && !split_word(parts[1]).second.empty();
}

RuleOptions translate_plain_option(const RuleOption& option) {
  // Remarks, and what Snort does to the wire or writes to files of its own after a match.
  static const Words without_effect{"logto react rem replace resp service session"};
  const auto& [name, value] = option;
  if (without_effect.has(name)) return {};
  if (name == "enable") {
    if (choose<bool>(value, {{"yes", true}, {"inherit", true}, {"no", false}})) return {};
    throw Unsupported("the rule is switched off");
  }
  if (name == "dce_iface") return {{name, translate_interface(value)}};
  if (name == "dce_opnum") return {{name, translate_operations(value)}};
  if (name == "flowbits") return translate_flowbits(option);
  if (name == "flags") return {{name, translate_flag_test(value, "fsrpauec")}};
  if (name == "fragbits") return {{name, translate_flag_test(value, "mdr")}};
  if (name == "stream_size") return {{name, translate_stream_size(value)}};
  if (name == "tag") return {{name, translate_tag(value)}};
  if (largest_value(name) != 0) return {{name, translate_range(value, largest_value(name))}};
  return {option};
}

}  // namespace baleen::snort
