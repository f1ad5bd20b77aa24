#include "report/page_data.hpp"

#include <fmt/core.h>

#include <tuple>

#include "base/json_writer.hpp"

namespace baleen {
namespace {

constexpr size_t most_top_entries = 500;

// Those with the most alerts, and among equals by their keys.
template <class Map>
auto busiest(const Map& tallies) {
  std::vector<const typename Map::value_type*> entries;
  for (const auto& entry : tallies) entries.push_back(&entry);
  const size_t count = std::min(entries.size(), most_top_entries);
  std::ranges::partial_sort(entries, entries.begin() + count, [](const auto* a, const auto* b) {
    return std::tie(b->second.alerts, a->first) < std::tie(a->second.alerts, b->first);
  });
  entries.resize(count);
  return entries;
}

std::string rule_label(const RuleNumber& rule) {
  return rule.first == 1 ? std::to_string(rule.second) : fmt::format("{}:{}", rule.first, rule.second);
}

void write_timeline(const LogDigest& digest, JsonWriter& out) {
  out.key("first").json(std::to_string(digest.first.seconds));
  out.key("last").json(std::to_string(digest.last.seconds));
  out.key("zone").json(std::to_string(digest.first.zone_minutes));
  out.key("step").number(digest.timeline.step());
  out.key("bars").open_array();
  for (const auto& [start, bar] : digest.timeline.bars()) {
    out.open_array();
    out.json(std::to_string(start));
    for (const u64 count : bar) out.number(count);
    out.close_array();
  }
  out.close_array();
}

void write_top_rules(const LogDigest& digest, JsonWriter& out) {
  out.key("rule_count").number(digest.rules.size());
  out.key("rules").open_array();
  for (const auto* entry : busiest(digest.rules)) {
    const auto& [number, rule] = *entry;
    out.open_object();
    out.key("sid").word(rule_label(number));
    out.key("signature").text(bytes_of(rule.signature));
    out.key("severity").number(rule.severity);
    out.key("alerts").number(rule.alerts);
    out.close_object();
  }
  out.close_array();
}

void write_top_hosts(const LogDigest& digest, JsonWriter& out) {
  out.key("host_count").number(digest.hosts.size());
  out.key("hosts").open_array();
  for (const auto* entry : busiest(digest.hosts)) {
    const auto& [address, host] = *entry;
    out.open_object();
    out.key("address").text(bytes_of(address));
    out.key("severity").number(host.worst_severity);
    out.key("alerts").number(host.alerts);
    out.key("as_source").number(host.as_source);
    out.key("as_destination").number(host.as_destination);
    out.close_object();
  }
  out.close_array();
}

void write_listed_alerts(const LogDigest& digest, JsonWriter& out) {
  std::vector<const ListedAlert*> alerts;
  for (const ListedAlert& alert : digest.listed) alerts.push_back(&alert);
  std::ranges::sort(alerts, {}, [](const ListedAlert* alert) {
    return std::tuple{alert->time.seconds, alert->time.microseconds, alert->precedence.second};
  });
  out.key("listed").open_array();
  for (const ListedAlert* alert : alerts) {
    out.open_object();
    out.key("time").json(std::to_string(alert->time.seconds));
    out.key("micros").number(alert->time.microseconds);
    out.key("sid").word(rule_label(alert->rule));
    out.key("severity").number(alert->severity);
    out.key("src").text(bytes_of(alert->source));
    out.key("dest").text(bytes_of(alert->destination));
    for (const auto& [name, text] : alert->details) out.key(name).text(bytes_of(text));
    out.close_object();
  }
  out.close_array();
}

}  // namespace

std::string page_data(const LogDigest& digest, std::string_view log_name) {
  JsonWriter out;
  out.open_object();
  out.key("log").text(bytes_of(log_name));
  out.key("alerts").number(digest.alerts);
  out.key("unreadable_lines").number(digest.unreadable_lines);
  write_timeline(digest, out);
  write_top_rules(digest, out);
  write_top_hosts(digest, out);
  write_listed_alerts(digest, out);
  out.close_line();
  std::string json;
  for (const char letter : out.written()) {
    if (letter == '<') {
      json += "\\u003c";
    } else {
      json += letter;
    }
  }
  return json;
}

}  // namespace baleen
