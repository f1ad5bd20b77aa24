#pragma once

#include <string_view>

#include "modules/firewall/policy.hpp"

// Reads one item of a rule, in lower case. Each throws Error with words that the rule's author can act on.
namespace baleen::firewall {

Action parse_action(std::string_view word);
Prefix parse_prefix(std::string_view word);
NumberRange parse_protocol(std::string_view word);
NumberRange parse_ports(std::string_view word);
// `protocol` is ICMP or ICMPv6, whose numbers differ.
NumberRange parse_icmp_types(std::string_view word, u16 protocol);

}  // namespace baleen::firewall
