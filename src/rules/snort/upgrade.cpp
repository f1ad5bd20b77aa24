#include "rules/snort/upgrade.hpp"

#include <algorithm>
#include <map>

#include "rules/snort/values.hpp"
#include "rules/text.hpp"

namespace baleen::snort {
namespace {

struct PlacedOption {
  RuleOption option;
  std::string buffer;  // empty unless it is a test
};

std::string with_ends_included(std::string range, std::string_view mark) {
  const size_t at = range.find(mark);
  if (at == std::string::npos) return range;
  if (at == 0) return "<=" + range.substr(mark.size());
  if (at + mark.size() == range.size()) return ">=" + range.substr(0, at);
  return range.replace(at, mark.size(), "<=>");
}

RuleOption upgrade_urilen(std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2) refuse("urilen takes a range, and then 'norm' or 'raw'");
  const std::string range =
      translate_range(with_ends_included(std::string{parts[0]}, "<>"), largest_value("bufferlen"));
  return {"urilen", fmt::format("{},{}", range, parts.size() == 2 ? parts[1] : "raw")};
}

PlacedOption place_pcre(const std::string& value, std::string buffer) {
  static const std::map<char, std::string_view> buffers{
      {'B', "pkt_data"},       {'C', "http_cookie"},     {'D', "http_raw_header"}, {'H', "http_header"},
      {'I', "http_raw_uri"},   {'K', "http_raw_cookie"}, {'M', "http_method"},     {'P', "http_client_body"},
      {'S', "http_stat_code"}, {'U', "http_uri"},        {'Y', "http_stat_msg"}};
  const size_t flags = value.rfind('/') + 1;
  std::string rest = value.substr(0, flags);
  u32 named = 0;
  for (const char flag : value.substr(flags)) {
    if (!buffers.contains(flag)) {
      rest += flag;
      continue;
    }
    if (++named > 1) refuse("the flags of a pcre name two buffers");
    buffer = buffers.at(flag);
  }
  return {{"pcre", rest}, buffer};
}

void modify_content(PlacedOption& content, const RuleOption& modifier) {
  const auto& [name, value] = modifier;
  if (name == "rawbytes") {
    if (!is_http_modifier(content.buffer)) content.buffer = "pkt_data";
  } else if (is_http_modifier(name)) {
    if (is_http_modifier(content.buffer)) refuse("{}: its content already belongs to a buffer", name);
    content.buffer = name;
  } else if (name == "fast_pattern") {
    // With `only`, nothing but the search for fast patterns tests the content, and that ignores case.
    content.option.value += lowered(value) == "only" ? ",fast_pattern,nocase" : ",fast_pattern";
  } else {
    content.option.value += fmt::format(",{} {}", name, value);
  }
}

std::vector<PlacedOption> place_options(const RuleOptions& options) {
  static const Words content_settings{"depth distance fast_pattern nocase offset rawbytes within"};
  std::vector<PlacedOption> placed;
  std::optional<size_t> content;
  std::string sticky = "pkt_data";
  for (const RuleOption& option : options) {
    const auto& [name, value] = option;
    if (content_settings.has(name) || is_http_modifier(name)) {
      if (!content) refuse("{}: it needs a content before it", name);
      modify_content(placed[*content], option);
    } else if (name == "content" || name == "uricontent") {
      content = placed.size();
      placed.push_back({{"content", value}, name == "content" ? sticky : "http_uri"});
    } else if (name == "pkt_data" || name == "file_data" || name == "base64_data" || name == "dce_stub_data") {
      sticky = name;
      placed.push_back({{name}});
    } else if (name == "pcre") {
      placed.push_back(place_pcre(value, sticky));
    } else if (name == "urilen") {
      placed.push_back({upgrade_urilen(value)});
    } else if (name == "dsize" || name == "ttl") {
      placed.push_back({{name, with_ends_included(value, name == "ttl" ? "-" : "<>")}});
    } else {
      const bool raw = name == "isdataat" && value.find("rawbytes") != std::string::npos;
      placed.push_back({option, is_buffer_test(name) ? (raw ? "pkt_data" : sticky) : ""});
    }
  }
  return placed;
}

}  // namespace

RuleOptions upgrade(const RuleOptions& options) {
  RuleOptions upgraded;
  std::string current = "pkt_data";
  for (PlacedOption& each : place_options(options)) {
    if (each.option.name.ends_with("_data")) {
      current.clear();  // naming a buffer again takes the cursor back to its start
      continue;
    }
    if (!each.buffer.empty() && each.buffer != current) upgraded.push_back({current = each.buffer});
    upgraded.push_back(std::move(each.option));
  }
  return upgraded;
}

}  // namespace baleen::snort
