#include "hunt/alert_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "baleen/setup.hpp"

namespace baleen {
namespace {

template <class Counted, class Order>
auto most_frequent(const Counted& counted, size_t count, const Order& order_of) {
  std::vector<std::pair<typename Counted::key_type, u64>> top(std::min(count, counted.size()));
  const auto rank = [&](const auto& own) { return std::pair{~own.second, order_of(own.first)}; };
  std::ranges::partial_sort_copy(counted, top, {}, rank, rank);
  return top;
}

std::string short_address(const HostKey& host) {
  const auto [version, high, low] = host;
  return to_text({high, low}, version);
}

}  // namespace

void AlertTally::add(std::span<const LogEntry> entries) {
  for (const LogEntry& entry : entries) {
    if (entry.rule == nullptr || entry.is_candidate) continue;
    const Endpoints& ends = entry.event->ends;
    ++by_rule_[entry.rule];
    if (ends.ip_version == 0) continue;
    uncounted_.push_back(host_key(ends, ends.source));
    if (ends.destination != ends.source) uncounted_.push_back(host_key(ends, ends.destination));
  }
  if (uncounted_.size() >= 128 * kib) count_hosts();
}

void AlertTally::count_hosts() {
  if (counting_.valid()) counting_.get();
  counting_ = std::async(std::launch::async, [this, hosts = std::exchange(uncounted_, {})] {
    for (const HostKey& host : hosts) ++by_host_[host];
    if (by_host_.size() <= most_hosts) return;
    for (u64 few = 1; by_host_.size() > most_hosts / 2; few *= 2)
      std::erase_if(by_host_, [&](const auto& counted) { return counted.second <= few; });
  });
}

std::vector<AlertTally::Row> AlertTally::top_rules(size_t count) const {
  std::vector<Row> rows;
  for (const auto& [rule, alerts] : most_frequent(by_rule_, count, [](const RuleInfo* own) { return own->sid; }))
    rows.push_back({alerts, fmt::format("sid {}: {}", rule->sid, rule->message)});
  return rows;
}

std::vector<AlertTally::Row> AlertTally::top_hosts(size_t count) {
  count_hosts();
  counting_.get();
  std::vector<Row> rows;
  for (const auto& [host, alerts] : most_frequent(by_host_, count, std::identity{}))
    rows.push_back({alerts, short_address(host)});
  return rows;
}

}  // namespace baleen
