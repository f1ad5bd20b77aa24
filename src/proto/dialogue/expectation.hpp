#pragma once

#include "base/search.hpp"
#include "flow/flow_batch.hpp"
#include "proto/app_protocol.hpp"

namespace baleen {

// A connection that a dialogue has announced between its own two hosts. Those decide the lane, so both are in one.
struct Expectation {
  static constexpr u32 lifetime = 30;  // in seconds
  static constexpr u32 longest_text = 280;

  u64 hosts = 0;
  u64 packet = 0;  // the one with which it was announced
  u64 parent = 0;  // that flow's id in the logs
  u32 clock = 0;
  u16 port = 0;  // of either end
  u16 text_size = 0;
  AppProtocol protocol = AppProtocol::unknown;
  u8 text[longest_text] = {};  // for its parser

  BALEEN_HD static u64 hosts_of(const FlowKey& key) {
    FlowKey pair = key;
    pair.ports[0] = pair.ports[1] = 0;
    return pair.hash(0);
  }

  BALEEN_HD bool comes_before(u64 other_hosts, u16 other_port) const {
    return hosts != other_hosts ? hosts < other_hosts : port < other_port;
  }
};

// Sorted by hosts and port.
struct Expectations : Span<const Expectation> {
  // The latest for the key that accept(expectation) takes, or null.
  template <class Accept>
  BALEEN_HD const Expectation* find(const FlowKey& key, const Accept& accept) const {
    const u64 hosts = Expectation::hosts_of(key);
    const Expectation* latest = nullptr;
    for (const u16 port : key.ports) {
      const u32 first = partition_point(*this, [&](const Expectation& own) { return own.comes_before(hosts, port); });
      for (const Expectation& own : from(first)) {
        if (own.hosts != hosts || own.port != port) break;
        if (accept(own) && (latest == nullptr || own.packet > latest->packet)) latest = &own;
      }
    }
    return latest;
  }

  BALEEN_HD const Expectation* find(const FlowKey& key, const Step& step) const {
    if (empty() || step.packet == nullptr) return nullptr;
    return find(key, [&](const Expectation& own) {
      return own.packet < step.packet->number && step.clock <= own.clock + Expectation::lifetime;
    });
  }
};

}  // namespace baleen
