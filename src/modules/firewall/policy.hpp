#pragma once

#include <vector>

#include "modules/firewall/action.hpp"

namespace baleen::firewall {

using Wide = __uint128_t;

// An IPv4 address lies in the highest 32 bits, so that both versions share their arithmetic.
struct Prefix {
  Wide first = 0;  // its bits after `length` are 0
  u8 length = 0;
  u8 ip_version = 4;

  Wide host_bits() const { return length == 128 ? 0 : ~Wide{0} >> length; }
  Wide last() const { return first | host_bits(); }
};

struct NumberRange {
  u16 low = 0;
  u16 high = 0;
};

// An empty list stands for any value. A rule has ports or ICMP types, but not both.
struct Rule {
  Action action = Action::drop;
  u8 ip_version = 0;  // 0: both
  u32 line = 0;
  std::vector<NumberRange> protocols;
  std::vector<Prefix> sources;
  std::vector<Prefix> destinations;
  std::vector<NumberRange> source_ports;
  std::vector<NumberRange> destination_ports;
  std::vector<NumberRange> icmp_types;
};

// The first rule that matches decides.
struct Policy {
  std::vector<Rule> rules;
  Action default_action = Action::drop;
};

}  // namespace baleen::firewall
