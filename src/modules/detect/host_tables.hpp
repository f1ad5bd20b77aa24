#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "capture/record.hpp"
#include "decode/packet.hpp"

namespace baleen {

// The host sees no end of a flow unless flows are logged, so what it keeps for one may go after this time.
constexpr u64 flow_state_lifetime_us = 86'400 * microseconds_per_second;

using HostKey = std::tuple<u8, u64, u64>;

inline HostKey host_key(const Endpoints& ends, Address address) { return {ends.ip_version, address.high, address.low}; }

// A map whose values have a `last_us`. Those that are past it are dropped each time it has doubled. If too few are, as
// under a flood from forged addresses, those that would be next are given up.
template <class Key, class Value, size_t capacity = 1 << 22>
struct ExpiringMap : std::map<Key, Value> {
  // Before each insertion.
  void forget_expired(u64 now_us) {
    if (this->size() < forget_at_) return;
    std::erase_if(*this, [&](const auto& entry) { return entry.second.last_us < now_us; });
    if (constexpr size_t kept = capacity / 4 * 3; this->size() > kept) give_up(this->size() - kept);
    forget_at_ = std::clamp(2 * this->size(), forget_at_, capacity);
  }

  u64 take_given_up() { return std::exchange(given_up_, 0); }

 private:
  void give_up(size_t count) {
    std::vector<typename ExpiringMap::iterator> entries;
    for (auto entry = this->begin(); entry != this->end(); ++entry) entries.push_back(entry);
    std::ranges::nth_element(entries, entries.begin() + count, {},
                             [](auto entry) { return std::tie(entry->second.last_us, entry->first); });
    for (const auto entry : std::span{entries}.first(count)) this->erase(entry);
    given_up_ += count;
  }

  size_t forget_at_ = std::min<size_t>(1 << 16, capacity);
  u64 given_up_ = 0;
};

}  // namespace baleen
