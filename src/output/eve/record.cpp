#include "output/eve/record.hpp"

#include "modules/detect/record/flow_traits.hpp"
#include "modules/log_text.hpp"
#include "output/community_id.hpp"

namespace baleen::eve {
namespace {

std::string_view packet_source(const Stamp& stamp) {
  static constexpr std::string_view by_tunnel[] = {"wire/pcap",     "ipv4 tunnel",         "ipv6 tunnel",
                                                   "gre tunnel",    "vxlan encapsulation", "geneve encapsulation",
                                                   "teredo tunnel", "gtp tunnel"};
  if (stamp.number == 0) return "stream (flow timeout)";
  return stamp.rebuilt ? "defrag" : by_tunnel[static_cast<size_t>(stamp.came_by)];
}

}  // namespace

void Record::put_header(std::string_view type, bool reversed) const {
  const Endpoints ends = reversed ? event.ends.reversed() : event.ends;
  const Stamp& stamp = event.stamp;
  out.open_object();
  out.key("timestamp").word(iso_time(stamp.time_us).view());
  if (event.has_flow()) out.key("flow_id").number(flow_id(event.totals));
  if (const std::vector<std::string>& interfaces = settings.interfaces; !interfaces.empty()) {
    const u64 number = stamp.number != 0 ? stamp.number : event.totals.first_number();
    if (const std::string& name = interfaces[number % interfaces.size()]; !name.empty())
      out.key("in_iface").text(bytes_of(name));
  } else if (stamp.number != 0 && !stamp.rebuilt && stamp.came_by == Tunnel::none) {
    out.key("pcap_cnt").number(packet_count());
  }
  out.key("event_type").word(type);
  if (ends.vlan_count > 0) {
    out.key("vlan").open_array();
    for (u32 i = 0; i < ends.vlan_count; ++i) out.number(ends.vlans[i]);
    out.close_array();
  }
  if (ends.ip_version != 0) {
    put_addresses(out, ends);
    out.key("proto").word(protocol_name(ends.protocol));
    out.key("ip_v").number(ends.ip_version);
  }
  if (event.is_icmp) {
    out.key("icmp_type").number(event.icmp.type);
    out.key("icmp_code").number(event.icmp.code);
  }
  if (event.kind != Event::Kind::flow) out.key("pkt_src").word(packet_source(stamp));
  if (settings.metadata) put_flowbits();
  if (settings.ethernet) put_ethernet(reversed);
  // An ICMP error that belongs to the flow that it quotes does not tell that flow's ends here.
  const bool quotes_its_flow = event.is_icmp && ends.ip_version == 4 && event.icmp.type == 3;
  if (settings.community_id_seed && event.has_flow() && !quotes_its_flow) {
    const auto icmp = event.is_icmp ? std::optional{event.icmp} : std::nullopt;
    out.key("community_id").word(community_id(ends, icmp, *settings.community_id_seed));
  }
}

const CaptureStart* Record::capture() const {
  if (timeline == nullptr) return nullptr;
  return &timeline->at(event.stamp.number != 0 ? event.stamp.number : event.totals.first_number());
}

u64 Record::packet_count() const {
  return timeline != nullptr && timeline->is_separate ? number_within_capture(event.stamp.number) : event.stamp.number;
}

void Record::end() const {
  if (settings.names_captures && timeline != nullptr) {
    const std::filesystem::path& path = capture()->capture->path;
    out.key("pcap_filename").text(bytes_of(path.empty() ? std::string_view{"-"} : path.native()));
  }
  if (!settings.sensor_name.empty()) out.key("host").text(bytes_of(settings.sensor_name));
  out.close_line();
}

void put_addresses(JsonWriter& out, const Endpoints& ends) {
  out.key("src_ip").word(address_text(ends.source, ends.ip_version).view());
  if (ends.has_ports) out.key("src_port").number(ends.source_port);
  out.key("dest_ip").word(address_text(ends.destination, ends.ip_version).view());
  if (ends.has_ports) out.key("dest_port").number(ends.destination_port);
}

void Record::put_link_address(u64 address) const {
  std::array<u8, 6> bytes{};
  for (u32 i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<u8>(address >> (40 - 8 * i));
  out.hex({bytes.data(), bytes.size()}, true);
}

void Record::put_app_protocol() const {
  if (event.protocol != AppProtocol::unknown) out.key("app_proto").word(name_of(event.protocol));
  const AppProtocol first = details.facts.first_protocol;
  if (first != AppProtocol::unknown && first != event.protocol) out.key("app_proto_orig").word(name_of(first));
}

void Record::put_verdict() const {
  static constexpr std::string_view actions[] = {"alert", "drop", "pass"};
  static constexpr std::string_view targets[] = {"", "to_client", "to_server", "both"};
  const auto [action, rejection] = entry.verdict;
  out.key("verdict").open_object();
  out.key("action").word(actions[static_cast<size_t>(action)]);
  if (rejection != Rejection::none) {
    out.key("reject-target").word(targets[static_cast<size_t>(rejection)]);
    out.key("reject").open_array();
    out.word(event.ends.protocol == ip_protocol::tcp ? "tcp-reset" : "icmp-prohib");
    out.close_array();
  }
  out.close_object();
}

void Record::put_totals() const {
  const FlowTotals& totals = event.totals;
  out.key("pkts_toserver").number(totals.packets[0]);
  out.key("pkts_toclient").number(totals.packets[1]);
  out.key("bytes_toserver").number(totals.bytes[0]);
  out.key("bytes_toclient").number(totals.bytes[1]);
  out.key("start").word(iso_time(totals.start_us).view());
}

// Bits named traffic/id/NAME and traffic/label/NAME are listed apart from the others.
void Record::put_flowbits() const {
  const Span<const u32> words = details.items<u32>(Part::flowbits);
  if (words.empty() && !entry.flowvars) return;
  std::vector<std::string_view> ids;
  std::vector<std::string_view> labels;
  std::vector<std::string_view> others;
  const u32 bit_words = lesser(words.size(), static_cast<u32>((rules.flowbit_names.size() + 31) / 32));
  for (u32 word = 0; word < bit_words; ++word) {
    for (u32 bits = words[word]; bits != 0; bits &= bits - 1) {
      const size_t bit = 32 * word + lowest_bit(bits);
      if (bit >= rules.flowbit_names.size()) return;
      const std::string_view name = rules.flowbit_names[bit];
      const auto take = [&](std::string_view prefix, std::vector<std::string_view>& list) {
        if (name.starts_with(prefix)) list.push_back(name.substr(prefix.size()));
        return name.starts_with(prefix);
      };
      if (!take("traffic/id/", ids) && !take("traffic/label/", labels)) others.push_back(name);
    }
  }
  const auto put_list = [&](std::string_view key, const std::vector<std::string_view>& names) {
    if (names.empty()) return;
    out.key(key).open_array();
    for (const std::string_view name : names) out.text(bytes_of(name));
    out.close_array();
  };
  if (!ids.empty() || !labels.empty()) {
    out.key("traffic").open_object();
    put_list("id", ids);
    put_list("label", labels);
    out.close_object();
  }
  out.key("metadata").open_object();
  put_list("flowbits", others);
  put_flowvars();
  put_flowints(words.from(bit_words));
  out.close_object();
}

void Record::put_flowvars() const {
  if (!entry.flowvars) return;
  out.key("flowvars").open_array();
  for (const auto& [name, value] : *entry.flowvars) {
    out.open_object();
    out.json(json_string(name) + ':' + json_string(printable(value)));
    out.close_object();
  }
  out.close_array();
}

void Record::put_flowints(Span<const u32> words) const {
  const auto count = static_cast<u32>(std::min<size_t>(words.size() / Flowint::word_count, rules.flowint_names.size()));
  if (count == 0) return;
  out.key("flowints").open_object();
  for (u32 i = 0; i < count; ++i) {
    if (Flowint{.kind = Flowint::Kind::is_set, .counter = i}.holds(words))
      out.json(json_string(rules.flowint_names[i]) + ':' + std::to_string(words[Flowint::word_count * i]));
  }
  out.close_object();
}

void Record::put_ethernet(bool reversed) const {
  for (const LinkAddresses& seen : details.items<LinkAddresses>(Part::ethernet)) {
    const LinkAddresses link = reversed ? seen.reversed() : seen;
    out.key("ether").open_object();
    if (link.type != 0) out.key("ether_type").number(link.type);
    out.key("src_mac");
    put_link_address(link.source);
    out.key("dest_mac");
    put_link_address(link.destination);
    out.close_object();
  }
}

}  // namespace baleen::eve
