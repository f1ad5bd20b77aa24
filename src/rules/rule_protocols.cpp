#include "rules/rule_protocols.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {
namespace {

struct RuleProtocol {
  std::string_view name;
  u16 ip_protocol = Rule::any_protocol;
  u8 ip_version = 0;
  AppProtocol app_protocol = AppProtocol::unknown;
};

constexpr u16 over_any = Rule::any_protocol;

constexpr RuleProtocol rule_protocols[] = {
    {"ip"},
    {"pkthdr"},
    {"ipv4", over_any, 4},
    {"ip4", over_any, 4},
    {"ipv6", over_any, 6},
    {"ip6", over_any, 6},
    {"tcp", ip_protocol::tcp},
    {"tcp-pkt", ip_protocol::tcp},
    {"tcp-stream", ip_protocol::tcp},
    {"udp", ip_protocol::udp},
    {"sctp", ip_protocol::sctp},
    {"icmp", Rule::any_icmp},
    {"icmpv4", ip_protocol::icmp},
    {"icmpv6", ip_protocol::icmpv6},
    {"http", over_any, 0, AppProtocol::http},
    {"http1", over_any, 0, AppProtocol::http},
    {"dns", over_any, 0, AppProtocol::dns},
    {"tls", over_any, 0, AppProtocol::tls},
};

}  // namespace

std::vector<std::string_view> supported_protocols() {
  std::vector<std::string_view> names;
  for (const RuleProtocol& protocol : rule_protocols) names.push_back(protocol.name);
  return names;
}

const std::vector<std::string_view>& protocols_not_parsed() {
  static const std::vector<std::string_view> names = split(
      "arp bittorrent-dht dcerpc dhcp dnp3 doh2 enip ether ftp ftp-data http2 ike ikev2 imap jabber irc krb5 ldap mdns "
      "modbus mqtt nfs ntp pgsql pop3 quic rdp rfb sip smb smtp snmp ssh telnet tftp websocket",
      ' ');
  return names;
}

void set_protocol(const std::string& word, RuleDraft& draft) {
  const auto* protocol = std::ranges::find(rule_protocols, word, &RuleProtocol::name);
  if (protocol == std::end(rule_protocols)) {
    if (word.find(':') == std::string::npos && std::ranges::count(protocols_not_parsed(), word) == 0)
      refuse("'{}' is not a protocol", word);
    throw Unsupported(fmt::format("the protocol {} is not supported", word));
  }
  draft.rule.ip_protocol = protocol->ip_protocol;
  draft.ip_version = protocol->ip_version;
  draft.require_protocol(protocol->app_protocol);
  draft.rule.on_payload = word == "tcp-pkt";
  draft.rule.on_stream = word == "tcp-stream";
}

}  // namespace baleen
