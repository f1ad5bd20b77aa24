#pragma once

#include <filesystem>
#include <string_view>

#include "modules/firewall/policy.hpp"

// A line is `default ACTION`, or a rule:
//   ACTION [ipv4|ipv6] [PROTOCOLS] [from ADDRESSES [port PORTS]] [to ADDRESSES] [port PORTS] [type ICMP_TYPES]
namespace baleen::firewall {

// Both throw Error with the file, the line and the cause.
Policy read_policy(const std::filesystem::path& path);
Policy parse_policy(std::string_view text, std::string_view file_name);

}  // namespace baleen::firewall
