#pragma once

#include <string>

#include "modules/detect/event.hpp"
#include "modules/detect/host_tables.hpp"
#include "rules/rule_info.hpp"

namespace baleen {

// xbits and hostbits. They outlast flows, so it must see the events of all lanes in packet order.
class SharedBits {
 public:
  bool tests_hold(const RuleInfo& rule, const Event& event) const;
  void apply_changes(const RuleInfo& rule, const Event& event);

  u64 take_given_up() { return bits_.take_given_up(); }

 private:
  using Key = std::tuple<std::string, SharedBit::Track, HostKey, HostKey>;

  struct Expiry {
    u64 last_us = 0;
  };

  static Key key_of(const SharedBit& bit, const Event& event);
  bool is_set(const SharedBit& bit, const Event& event) const;

  ExpiringMap<Key, Expiry> bits_;
};

}  // namespace baleen
