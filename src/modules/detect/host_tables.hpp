#pragma once

#include <algorithm>
#include <map>
#include <tuple>

#include "capture/record.hpp"
#include "decode/packet.hpp"

namespace baleen {

// The host sees no end of a flow unless flows are logged, so what it keeps for one may go after this time.
constexpr u64 flow_state_lifetime_us = 86'400 * microseconds_per_second;

using HostKey = std::tuple<u8, u64, u64>;

inline HostKey host_key(const Endpoints& ends, Address address) { return {ends.ip_version, address.high, address.low}; }

// A map whose values have a `last_us`. Those that are past it are dropped each time it has doubled.
template <class Key, class Value>
struct ExpiringMap : std::map<Key, Value> {
  void forget_expired(u64 now_us) {
    if (this->size() < forget_at_) return;
    std::erase_if(*this, [&](const auto& entry) { return entry.second.last_us < now_us; });
    forget_at_ = std::max(forget_at_, 2 * this->size());
  }

 private:
  size_t forget_at_ = 1 << 16;
};

}  // namespace baleen
