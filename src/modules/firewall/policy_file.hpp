#pragma once

#include <string>

#include "modules/firewall/policy.hpp"

// A line is `default ACTION`, or a rule:
//   ACTION [ipv4|ipv6] [PROTOCOLS] [from ADDRESSES [port PORTS]] [to ADDRESSES] [port PORTS] [type ICMP_TYPES]
namespace baleen::firewall {

// Both throw Error with the file, the line and the cause. Several files count as one.
Policy read_policy(const std::vector<std::string>& paths);
Policy parse_policy(std::string_view text, std::string_view file_name);

}  // namespace baleen::firewall
