#include "output/eve_alert.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "output/community_id.hpp"
#include "output/log_text.hpp"

namespace baleen {
namespace {

template <class... Arguments>
void put(std::string& out, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  out += fmt::format(format, std::forward<Arguments>(arguments)...);
}

// It fits the 53 bits that readers in JavaScript keep.
u64 flow_id(const FlowTotals& totals) { return hash_word(hash_word(0, totals.start_us), totals.first_packet) >> 12; }

std::string_view app_protocol_name(AppProtocol protocol) {
  static constexpr std::string_view names[] = {"", "failed", "http", "dns", "tls"};
  return names[static_cast<size_t>(protocol)];
}

std::string_view packet_source(const Event& event) {
  static constexpr std::string_view by_tunnel[] = {"wire/pcap",     "ipv4 tunnel",         "ipv6 tunnel",
                                                   "gre tunnel",    "vxlan encapsulation", "geneve encapsulation",
                                                   "teredo tunnel", "gtp tunnel"};
  if (event.place.cause == EventPlace::Cause::packet) return by_tunnel[static_cast<size_t>(event.came_by)];
  return event.place.cause == EventPlace::Cause::datagram ? "defrag" : "stream (flow timeout)";
}

// Of the link types that are decoded, as libpcap has them.
std::string_view link_type_name(u16 link_type) {
  static const std::map<u16, std::string_view> names{
      {0, "NULL"},   {1, "EN10MB"},      {9, "PPP"},    {50, "PPP_SERIAL"}, {51, "PPP_ETHER"},  {104, "C_HDLC"},
      {108, "LOOP"}, {113, "LINUX_SLL"}, {228, "IPv4"}, {229, "IPv6"},      {276, "LINUX_SLL2"}};
  return names.contains(link_type) ? names.at(link_type) : "RAW";
}

void put_addresses(std::string& out, const Endpoints& ends) {
  put(out, R"("src_ip":"{}")", address_text(ends.source, ends.ip_version));
  if (ends.has_ports) put(out, R"(,"src_port":{})", ends.source_port);
  put(out, R"(,"dest_ip":"{}")", address_text(ends.destination, ends.ip_version));
  if (ends.has_ports) put(out, R"(,"dest_port":{})", ends.destination_port);
}

void put_header(std::string& out, const Event& event) {
  const Endpoints& ends = event.ends;
  put(out, R"({{"timestamp":"{}")", iso_time(event.time_us));
  if (event.has_flow()) put(out, R"(,"flow_id":{})", flow_id(event.totals));
  if (event.place.cause == EventPlace::Cause::packet && event.came_by == Tunnel::none)
    put(out, R"(,"pcap_cnt":{})", event.place.number);
  out += R"(,"event_type":"alert",)";
  if (ends.vlan_count > 0) put(out, R"("vlan":[{}],)", fmt::join(ends.vlans, ends.vlans + ends.vlan_count, ","));
  put_addresses(out, ends);
  put(out, R"(,"proto":"{}","ip_v":{})", protocol_name(ends.protocol), ends.ip_version);
  if (event.is_icmp) put(out, R"(,"icmp_type":{},"icmp_code":{})", event.icmp.type, event.icmp.code);
  put(out, R"(,"pkt_src":"{}")", packet_source(event));
  if (event.on_message) put(out, R"(,"tx_id":{})", event.transaction);
}

void put_parties(std::string& out, const Endpoints& attack) {
  const auto put_party = [&](std::string_view role, Address address, u16 port) {
    put(out, R"(,"{}":{{"ip":"{}")", role, address_text(address, attack.ip_version));
    if (attack.has_ports) put(out, R"(,"port":{})", port);
    out += '}';
  };
  put_party("source", attack.source, attack.source_port);
  put_party("target", attack.destination, attack.destination_port);
}

void put_tunnel(std::string& out, const Event& event) {
  Endpoints ends = event.tunnel;
  ends.has_ports = true;  // Suricata writes zeros
  out += R"(,"tunnel":{)";
  put_addresses(out, ends);
  put(out, R"(,"proto":"{}","depth":{})", protocol_name(ends.protocol), event.ends.depth);
  if (!event.tunnel_was_rebuilt) put(out, R"(,"pcap_cnt":{})", event.place.number);
  put(out, R"(,"pkt_src":"{}"}})", event.tunnel_was_rebuilt ? "defrag" : "wire/pcap");
}

void put_flow(std::string& out, const Event& event) {
  const FlowTotals& totals = event.totals;
  if (event.protocol != AppProtocol::unknown) put(out, R"(,"app_proto":"{}")", app_protocol_name(event.protocol));
  put(out, R"(,"direction":"{}")", event.to_server ? "to_server" : "to_client");
  put(out, R"(,"flow":{{"pkts_toserver":{},"pkts_toclient":{},"bytes_toserver":{},"bytes_toclient":{},"start":"{}",)",
      totals.packets[0], totals.packets[1], totals.bytes[0], totals.bytes[1], iso_time(totals.start_us));
  put_addresses(out, event.to_server ? event.ends : event.ends.reversed());
  out += '}';
}

std::string metadata_json(const RuleInfo& rule) {
  std::map<std::string, std::set<std::string>> values;
  for (const auto& [key, value] : rule.metadata) values[json_string(key)].insert(json_string(value));
  std::vector<std::string> members;
  members.reserve(values.size());
  for (const auto& [key, listed] : values) members.push_back(fmt::format("{}:[{}]", key, fmt::join(listed, ",")));
  return members.empty() ? "" : fmt::format(R"(,"metadata":{{{}}})", fmt::join(members, ","));
}

}  // namespace

void EveAlertFormat::append(const Alert& alert, std::string& out) {
  const Event& event = alert.event;
  const RuleJson& rule = json_of(alert.rule);
  put_header(out, event);
  // An ICMP error that belongs to the flow that it quotes does not tell that flow's ends here.
  const bool quotes_its_flow = event.is_icmp && event.ends.ip_version == 4 && event.icmp.type == 3;
  if (settings_.community_id_seed && event.has_flow() && !quotes_its_flow) {
    const auto icmp = event.is_icmp ? std::optional{event.icmp} : std::nullopt;
    put(out, R"(,"community_id":"{}")", community_id(event.ends, icmp, *settings_.community_id_seed));
  }
  put(out, R"(,"alert":{{"action":"{}",{})", alert.blocked ? "blocked" : "allowed", rule.identity);
  if (alert.rule.target != Target::none) {
    put_parties(out, alert.rule.target == Target::destination ? event.ends : event.ends.reversed());
  }
  if (settings_.rule_metadata) out += rule.metadata;
  out += '}';
  if (event.came_by != Tunnel::none) put_tunnel(out, event);
  if (event.has_flow()) put_flow(out, event);
  if (settings_.packet && !alert.frame.empty()) {
    put(out, R"(,"packet":"{}","packet_info":{{"linktype":{},"linktype_name":"{}"}})", base64(alert.frame),
        event.link_type, link_type_name(event.link_type));
  }
  out += "}\n";
}

const EveAlertFormat::RuleJson& EveAlertFormat::json_of(const RuleInfo& rule) {
  const auto [known, fresh] = rules_.try_emplace(&rule);
  if (fresh) {
    known->second = {
        fmt::format(R"("gid":{},"signature_id":{},"rev":{},"signature":{},"category":{},"severity":{})", rule.gid,
                    rule.sid, rule.revision, json_string(rule.message), json_string(rule.category), rule.priority),
        metadata_json(rule)};
  }
  return known->second;
}

}  // namespace baleen
