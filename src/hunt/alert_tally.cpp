#include "hunt/alert_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "baleen/setup.hpp"
#include "base/hash.hpp"

namespace baleen {

// The slots of a round are all asked for before any is counted in.
void AlertTally::add(std::span<const LogEntry> entries) {
  constexpr size_t round = 32;
  std::vector<Host> met;
  for (size_t first = 0; first < entries.size(); first += round, met.clear()) {
    for (const LogEntry& entry : entries.subspan(first, lesser(round, entries.size() - first))) {
      if (entry.rule == nullptr || entry.is_candidate) continue;
      const Endpoints& ends = entry.event->ends;
      ++by_rule_[entry.rule];
      if (ends.ip_version == 0) continue;
      met.push_back({ends.source, ends.ip_version, 1});
      if (ends.destination != ends.source) met.push_back({ends.destination, ends.ip_version, 1});
    }
    for (const Host& host : met) __builtin_prefetch(&hosts_.span()[home_of(host)]);
    for (const Host& host : met) {
      Host& slot = slot_of(host);
      if (slot.alerts++ != 0) continue;
      slot = host;
      if (++host_count_ >= hosts_.span().size() / 4 * 3) make_room();
    }
  }
}

u32 AlertTally::home_of(const Host& host) const {
  return hash_word(hash_word(seed_, host.address.high), host.address.low) & (hosts_.span().size() - 1);
}

AlertTally::Host& AlertTally::slot_of(const Host& host) const {
  for (u32 place = home_of(host);; place = (place + 1) & (hosts_.span().size() - 1)) {
    Host& slot = hosts_.span()[place];
    if (slot.alerts == 0 || (slot.address == host.address && slot.ip_version == host.ip_version)) return slot;
  }
}

void AlertTally::make_room() {
  const bool grows = host_count_ < most_hosts;
  const Buffer<Host> known = std::exchange(hosts_, {Backend::cpu, hosts_.span().size() * (grows ? 4 : 1)});
  u64 few = 0;
  const auto stays = [&](const Host& host) { return host.alerts > few; };
  while (!grows && std::ranges::count_if(known.span(), stays) > most_hosts / 2) few = 2 * few + 1;
  host_count_ = 0;
  for (const Host& host : known.span()) {
    if (!stays(host)) continue;
    slot_of(host) = host;
    ++host_count_;
  }
}

std::vector<AlertTally::Row> AlertTally::top_rules(size_t count) const {
  std::vector<std::pair<const RuleInfo*, u64>> top(std::min(count, by_rule_.size()));
  const auto rank = [](const auto& own) { return std::pair{~own.second, own.first->sid}; };
  std::ranges::partial_sort_copy(by_rule_, top, {}, rank, rank);
  std::vector<Row> rows;
  rows.reserve(top.size());
  for (const auto& [rule, alerts] : top) rows.push_back({alerts, fmt::format("sid {}: {}", rule->sid, rule->message)});
  return rows;
}

std::vector<AlertTally::Row> AlertTally::top_hosts(size_t count) const {
  std::vector<Host> top(std::min<size_t>(count, host_count_));
  const auto rank = [](const Host& own) {
    return std::tuple<u64, u8, Address>{~u64{own.alerts}, own.ip_version, own.address};
  };
  std::ranges::partial_sort_copy(hosts_.span(), top, {}, rank, rank);
  std::vector<Row> rows;
  rows.reserve(top.size());
  for (const Host& host : top) rows.push_back({host.alerts, to_text(host.address, host.ip_version)});
  return rows;
}

}  // namespace baleen
