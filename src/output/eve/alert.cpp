#include "output/eve/alert.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace baleen::eve {
namespace {

// Of the link types that are decoded, as libpcap has them.
std::string_view link_type_name(u16 link_type) {
  static const std::map<u16, std::string_view> names{
      {0, "NULL"},   {1, "EN10MB"},      {9, "PPP"},    {50, "PPP_SERIAL"}, {51, "PPP_ETHER"},  {104, "C_HDLC"},
      {108, "LOOP"}, {113, "LINUX_SLL"}, {228, "IPv4"}, {229, "IPv6"},      {276, "LINUX_SLL2"}};
  return names.contains(link_type) ? names.at(link_type) : "RAW";
}

void put_parties(JsonWriter& out, const Endpoints& attack) {
  const auto put_party = [&](std::string_view role, Address address, u16 port) {
    out.key(role).open_object();
    out.key("ip").word(address_text(address, attack.ip_version).view());
    if (attack.has_ports) out.key("port").number(port);
    out.close_object();
  };
  put_party("source", attack.source, attack.source_port);
  put_party("target", attack.destination, attack.destination_port);
}

void put_set_contexts(const Record& record) {
  const Span<const u32> found = record.details.items<u32>(Part::contexts);
  if (found.empty()) return;
  record.out.key("context").open_object();
  for (u32 i = 0; i < found.size(); ++i) {
    const auto& [key, entries] = record.entry.rule->contexts[i];
    if (found[i] < entries->size()) record.out.json(json_string(key) + ':' + (*entries)[found[i]]);
  }
  record.out.close_object();
}

void put_tunnel(const Record& record) {
  const Event& event = record.event;
  JsonWriter& out = record.out;
  Endpoints ends = event.tunnel;
  ends.has_ports = true;  // Suricata writes zeros
  out.key("tunnel").open_object();
  put_addresses(record.out, ends);
  out.key("proto").word(protocol_name(ends.protocol));
  out.key("depth").number(event.ends.depth);
  if (!event.tunnel_was_rebuilt && record.settings.interfaces.empty())
    out.key("pcap_cnt").number(record.packet_count());
  out.key("pkt_src").word(event.tunnel_was_rebuilt ? "defrag" : "wire/pcap");
  out.close_object();
}

void put_alert_flow(const Record& record) {
  const Event& event = record.event;
  record.put_app_protocol();
  record.out.key("direction").word(event.to_server ? "to_server" : "to_client");
  if (!record.settings.alert.flow) return;
  record.out.key("flow").open_object();
  record.put_totals();
  put_addresses(record.out, event.to_server ? event.ends : event.ends.reversed());
  record.out.close_object();
}

void put_payload(const Record& record) {
  const EveAlertSettings& settings = record.settings.alert;
  if (!settings.payload && !settings.payload_printable && !settings.payload_length) return;
  const Bytes seen = record.details[Part::payload];
  const u64 start = record.details.facts.payload_position;
  std::string text;
  u64 length = seen.size();
  u32 passed = 0;
  for (const Gap& gap : record.details.items<Gap>(Part::gaps)) {
    if (gap.position < start || gap.position >= start + seen.size()) continue;
    const auto offset = static_cast<u32>(gap.position - start);
    text += fmt::format("{}[{} bytes missing]", text_of(seen.first(offset).from(passed)), gap.missing);
    length += gap.missing;
    passed = offset;
  }
  text += text_of(seen.from(passed));
  const Bytes payload = bytes_of(text).first(record.event.on_stream ? settings.payload_limit : max_u32);
  if (settings.payload) record.out.key("payload").word(base64(payload));
  if (settings.payload_length) record.out.key("payload_length").number(length);
  if (settings.payload_printable) record.out.key("payload_printable").printable(payload);
  record.out.key("stream").number(record.event.on_stream ? 1 : 0);
}

void put_frame(const Record& record) {
  const Bytes frame = record.details[Part::frame];
  if (frame.empty()) return;
  JsonWriter& out = record.out;
  out.key("packet").word(base64(frame));
  out.key("packet_info").open_object();
  out.key("linktype").number(record.event.link_type);
  out.key("linktype_name").word(link_type_name(record.event.link_type));
  out.close_object();
}

std::string metadata_json(const RuleInfo& rule) {
  std::map<std::string, std::set<std::string>> values;
  for (const auto& [key, value] : rule.metadata) values[json_string(key)].insert(json_string(value));
  std::vector<std::string> members;
  members.reserve(values.size());
  for (const auto& [key, listed] : values) members.push_back(fmt::format("{}:[{}]", key, fmt::join(listed, ",")));
  return members.empty() ? "" : fmt::format(R"("metadata":{{{}}})", fmt::join(members, ","));
}

}  // namespace

void AlertFormat::begin(const Record& record) {
  const Event& event = record.event;
  const RuleInfo& rule = *record.entry.rule;
  const RuleJson& json = json_of(rule);
  JsonWriter& out = record.out;
  record.begin("alert");
  if (event.on_message) out.key("tx_id").number(event.transaction);
  out.key("alert").open_object();
  out.key("action").word(record.entry.blocked || record.entry.rejects ? "blocked" : "allowed");
  out.json(json.identity);
  if (rule.target != Target::none)
    put_parties(out, rule.target == Target::destination ? event.ends : event.ends.reversed());
  put_set_contexts(record);
  if (record.settings.alert.rule_metadata && !json.metadata.empty()) out.json(json.metadata);
  out.close_object();
  if (event.stamp.came_by != Tunnel::none) put_tunnel(record);
}

void AlertFormat::end(const Record& record) {
  if (record.event.has_flow()) put_alert_flow(record);
  put_payload(record);
  if (record.settings.packet) put_frame(record);
  if (record.settings.alert.verdict) record.put_verdict();
  record.end();
}

void AlertFormat::put_blocker(const RuleInfo& rule, JsonWriter& out) {
  out.key("alert").open_object();
  out.key("action").word("blocked");
  out.json(json_of(rule).identity);
  out.close_object();
}

void write_tagged_packet(const Record& record) {
  record.begin("packet");
  put_frame(record);
  record.end();
}

const AlertFormat::RuleJson& AlertFormat::json_of(const RuleInfo& rule) {
  const auto [known, fresh] = rules_.try_emplace(&rule);
  if (fresh) {
    known->second = {
        fmt::format(R"("gid":{},"signature_id":{},"rev":{},"signature":{},"category":{},"severity":{})", rule.gid,
                    rule.sid, rule.revision, json_string(rule.message), json_string(rule.category), rule.priority),
        metadata_json(rule)};
  }
  return known->second;
}

}  // namespace baleen::eve
