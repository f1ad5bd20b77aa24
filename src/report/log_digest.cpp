#include "report/log_digest.hpp"

#include <arpa/inet.h>

#include "base/text.hpp"

namespace baleen {
namespace {

// An alert's rank is its place among those of its rule, or this many times its place among those of one of its hosts.
// So a noisy rule hides no quiet one, and a scan of many hosts leaves each rule its first few alerts.
constexpr u64 host_rank_weight = 10;

struct DetailSource {
  std::string_view name;
  std::string_view path;
};

// Of the sources for one name, the first that a record has is taken.
constexpr auto detail_sources = std::to_array<DetailSource>({
    {"signature", "alert.signature"},
    {"category", "alert.category"},
    {"action", "alert.action"},
    {"proto", "proto"},
    {"app_proto", "app_proto"},
    {"src_port", "src_port"},
    {"dest_port", "dest_port"},
    {"method", "http.http_method"},
    {"hostname", "http.hostname"},
    {"url", "http.url"},
    {"agent", "http.http_user_agent"},
    {"sni", "tls.sni"},
    {"sni", "quic.sni"},
    {"query", "dns.queries.rrname"},
    {"query", "dns.query.rrname"},
    {"query", "dns.rrname"},
    {"sender", "smtp.mail_from"},
    {"file", "files.filename"},
    {"file", "fileinfo.filename"},
    {"file", "smb.filename"},
    {"capture", "pcap_filename"},
    {"packet", "pcap_cnt"},
    {"interface", "in_iface"},
    {"flow", "flow_id"},
});

// Cuts between two characters, since half of one would turn the whole text into escapes.
std::string shortened(std::string text) {
  constexpr size_t longest = 1000;
  if (text.size() <= longest) return text;
  size_t size = longest;
  while (size > longest - 3 && static_cast<u8>(text[size]) >> 6 == 2) --size;
  return text.substr(0, size) + "...";
}

// Engines spell IPv6 addresses differently.
std::string canonical_address(std::string address) {
  in6_addr bytes{};
  if (address.find(':') == std::string::npos || inet_pton(AF_INET6, address.c_str(), &bytes) != 1)
    return shortened(std::move(address));
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, &bytes, text.data(), text.size());
}

}  // namespace

void LogDigest::add_line(std::string_view line) {
  line = without_byte_order_mark(line);
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
  ++lines;
  const std::string type = record_.parse(line) ? record_.text("event_type") : "";
  if (type.empty() || (type == "alert" && !add_alert())) ++unreadable_lines;
}

bool LogDigest::add_alert() {
  const std::optional<LogTime> time = parse_log_time(record_.text("timestamp"));
  const std::optional<u64> sid = record_.number("alert.signature_id");
  if (!time || !sid) return false;
  ListedAlert alert;
  alert.time = *time;
  alert.rule = {record_.number("alert.gid").value_or(1), *sid};
  alert.severity = record_.number("alert.severity").value_or(3);
  alert.source = canonical_address(record_.text("src_ip"));
  alert.destination = canonical_address(record_.text("dest_ip"));

  if (alerts == 0 || time->seconds < first.seconds) first = *time;
  if (alerts == 0 || time->seconds > last.seconds) last = *time;
  timeline.add(time->seconds, alert.severity);
  RuleTally& rule = rules[alert.rule];
  if (rule.alerts == 0) rule = {shortened(record_.text("alert.signature")), alert.severity, 0};
  alert.precedence = {std::min(++rule.alerts, count_hosts(alert)), ++alerts};
  list(std::move(alert));
  return true;
}

// Gives the rank that the alert has by its hosts.
u64 LogDigest::count_hosts(const ListedAlert& alert) {
  u64 rank = max_u64;
  const auto count = [&](const std::string& address) {
    if (address.empty()) return;
    HostTally& host = hosts[address];
    host.as_source += address == alert.source ? 1 : 0;
    host.as_destination += address == alert.destination ? 1 : 0;
    host.worst_severity = std::min(host.worst_severity, alert.severity);
    rank = std::min(rank, ++host.alerts * host_rank_weight);
  };
  count(alert.source);
  if (alert.destination != alert.source) count(alert.destination);
  return rank;
}

void LogDigest::list(ListedAlert alert) {
  if (listed.size() == most_listed) {
    if (alert.precedence > listed.front().precedence) return;
    std::ranges::pop_heap(listed, {}, &ListedAlert::precedence);
    listed.pop_back();
  }
  for (const auto& [name, path] : detail_sources) {
    if (!alert.details.empty() && alert.details.back().first == name) continue;
    if (std::string text = record_.text(path); !text.empty())
      alert.details.emplace_back(name, shortened(std::move(text)));
  }
  listed.push_back(std::move(alert));
  std::ranges::push_heap(listed, {}, &ListedAlert::precedence);
}

}  // namespace baleen
