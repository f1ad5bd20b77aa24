#include "modules/firewall/values.hpp"

#include <arpa/inet.h>

#include <array>

#include "decode/packet.hpp"
#include "rules/text.hpp"

namespace baleen::firewall {
namespace {

// The names are built in, so that a file means the same on every machine.
using NumberNames = std::map<std::string_view, u16>;

NumberRange named_or_range(std::string_view word, const NumberNames& names, u16 highest, std::string_view expected) {
  if (const auto name = names.find(word); name != names.end()) return {name->second, name->second};
  if (word.find_first_of("0123456789") != 0 || word.ends_with('-') || word.ends_with(':'))
    refuse("'{}' is not {}", word, expected);
  const size_t dash = word.find_first_of("-:");
  const auto low = static_cast<u16>(parse_unsigned(word.substr(0, dash), highest));
  const auto high = dash == std::string::npos ? low : static_cast<u16>(parse_unsigned(word.substr(dash + 1), highest));
  if (high < low) refuse("the range {} runs backwards", word);
  return {low, high};
}

}  // namespace

Action parse_action(std::string_view word) {
  if (word == "allow" || word == "accept" || word == "pass" || word == "permit") return Action::allow;
  if (word == "drop" || word == "deny" || word == "block") return Action::drop;
  if (word == "reject") return Action::reject;
  refuse("'{}' is not an action: write allow, drop or reject", word);
}

Prefix parse_prefix(std::string_view word) {
  const size_t slash = word.find('/');
  const bool is_ipv6 = word.find(':') != std::string::npos;
  std::array<u8, 16> bytes{};
  if (inet_pton(is_ipv6 ? AF_INET6 : AF_INET, std::string{word.substr(0, slash)}.c_str(), bytes.data()) != 1)
    refuse("'{}' is not an address or a prefix, such as 192.0.2.1, 10.0.0.0/8 or 2001:db8::/32", word);
  const u32 bits = is_ipv6 ? 128 : 32;
  Prefix prefix{0, static_cast<u8>(slash == std::string::npos ? bits : parse_unsigned(word.substr(slash + 1), bits)),
                static_cast<u8>(is_ipv6 ? 6 : 4)};
  for (const u8 byte : bytes) prefix.first = prefix.first << 8 | byte;
  prefix.first &= ~prefix.host_bits();
  return prefix;
}

NumberRange parse_protocol(std::string_view word) {
  static const NumberNames names{{"icmp", 1},   {"igmp", 2},    {"ipip", 4},       {"tcp", 6},    {"udp", 17},
                                 {"gre", 47},   {"esp", 50},    {"ah", 51},        {"ospf", 89},  {"pim", 103},
                                 {"icmp6", 58}, {"icmpv6", 58}, {"ipv6-icmp", 58}, {"vrrp", 112}, {"sctp", 132}};
  return named_or_range(word, names, 0xff, "a protocol, such as tcp, udp, icmp, icmpv6 or 47");
}

NumberRange parse_ports(std::string_view word) {
  static const NumberNames names{{"ftp", 21},    {"ssh", 22},  {"telnet", 23}, {"smtp", 25},   {"dns", 53},
                                 {"domain", 53}, {"http", 80}, {"pop3", 110},  {"ntp", 123},   {"imap", 143},
                                 {"snmp", 161},  {"bgp", 179}, {"ldap", 389},  {"https", 443}, {"smb", 445},
                                 {"imaps", 993}, {"rdp", 3389}};
  return named_or_range(word, names, 0xffff, "a port or a range, such as 443 or 8000-8080");
}

NumberRange parse_icmp_types(std::string_view word, u16 protocol) {
  static const NumberNames ipv4{{"echo-reply", 0},   {"destination-unreachable", 3}, {"redirect", 5},
                                {"echo-request", 8}, {"time-exceeded", 11},          {"parameter-problem", 12}};
  static const NumberNames ipv6{{"destination-unreachable", 1},
                                {"packet-too-big", 2},
                                {"time-exceeded", 3},
                                {"parameter-problem", 4},
                                {"echo-request", 128},
                                {"echo-reply", 129},
                                {"router-solicitation", 133},
                                {"router-advertisement", 134},
                                {"neighbor-solicitation", 135},
                                {"neighbor-advertisement", 136},
                                {"redirect", 137}};
  return named_or_range(word, protocol == ip_protocol::icmp ? ipv4 : ipv6, 0xff,
                        "an ICMP type, such as 8 or echo-request");
}

}  // namespace baleen::firewall
