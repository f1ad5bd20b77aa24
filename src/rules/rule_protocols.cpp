#include "rules/rule_protocols.hpp"

#include <algorithm>

#include "proto/description.hpp"
#include "rules/text.hpp"

namespace baleen {
namespace {

struct RuleProtocol {
  std::string_view name;
  u16 ip_protocol = Rule::any_protocol;
  u8 ip_version = 0;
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
};

const std::map<std::string_view, ProtocolSet>& application_protocols() {
  static const auto all = [] {
    std::map<std::string_view, ProtocolSet> named{
        {"http", any_http}, {"http1", AppProtocol::http}, {"dcerpc", rpc_carriers}};
    for (u32 code = static_cast<u32>(AppProtocol::http); code < app_protocol_count; ++code)
      named.try_emplace(name_of(static_cast<AppProtocol>(code)), static_cast<AppProtocol>(code));
    return named;
  }();
  return all;
}

}  // namespace

std::vector<std::string_view> supported_protocols() {
  std::vector<std::string_view> names;
  for (const RuleProtocol& protocol : rule_protocols) names.push_back(protocol.name);
  for (const auto& [name, protocols] : application_protocols()) names.push_back(name);
  return names;
}

ProtocolSet protocols_named(std::string_view name) {
  const auto found = application_protocols().find(name);
  return found == application_protocols().end() ? ProtocolSet{} : found->second;
}

const std::vector<std::string_view>& protocols_not_parsed() {
  static const std::vector<std::string_view> names = split(
      "arp bittorrent-dht dhcp dnp3 doh2 enip ether ike ikev2 imap jabber irc ldap mdns modbus mqtt nfs ntp pgsql pop3 "
      "rdp rfb sip snmp telnet tftp websocket",
      ' ');
  return names;
}

void set_protocol(const std::string& word, RuleDraft& draft) {
  if (const ProtocolSet protocols = protocols_named(word); !protocols.empty())
    return draft.require_protocols(protocols);
  const auto* protocol = std::ranges::find(rule_protocols, word, &RuleProtocol::name);
  if (protocol == std::end(rule_protocols)) {
    if (word.find(':') == std::string::npos && std::ranges::count(protocols_not_parsed(), word) == 0)
      refuse("'{}' is not a protocol", word);
    throw Unsupported(fmt::format("the protocol {} is not supported", word));
  }
  draft.rule.ip_protocol = protocol->ip_protocol;
  draft.ip_version = protocol->ip_version;
  draft.rule.on_payload = word == "tcp-pkt";
  draft.rule.on_stream = word == "tcp-stream";
}

}  // namespace baleen
