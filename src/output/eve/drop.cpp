#include "output/eve/drop.hpp"

#include "base/cursor.hpp"

namespace baleen::eve {
namespace {

u64 field_at(Bytes header, u32 offset, u32 width) { return Cursor{header.from(offset)}.big_endian(width); }

void put_ip_fields(JsonWriter& out, Bytes header, u8 version) {
  if (version == 4) {
    out.key("len").number(field_at(header, 2, 2));
    out.key("tos").number(field_at(header, 1, 1));
    out.key("ttl").number(field_at(header, 8, 1));
    out.key("ipid").number(field_at(header, 4, 2));
  } else {
    out.key("len").number(field_at(header, 4, 2));
    out.key("tc").number(field_at(header, 0, 2) >> 4 & 0xff);
    out.key("hoplimit").number(field_at(header, 7, 1));
    out.key("flowlbl").number(field_at(header, 0, 4) & 0xfffff);
  }
}

void put_transport_fields(JsonWriter& out, Bytes header, const Event& event) {
  if (event.ends.protocol == ip_protocol::tcp) {
    static constexpr std::pair<std::string_view, u8> flags[] = {{"syn", 0x02}, {"ack", 0x10}, {"psh", 0x08},
                                                                {"rst", 0x04}, {"urg", 0x20}, {"fin", 0x01}};
    out.key("tcpseq").number(field_at(header, 4, 4));
    out.key("tcpack").number(field_at(header, 8, 4));
    out.key("tcpwin").number(field_at(header, 14, 2));
    for (const auto& [name, bit] : flags) out.key(name).truth((field_at(header, 13, 1) & bit) != 0);
    out.key("tcpres").number(field_at(header, 12, 1) & 0x0f);
    out.key("tcpurgp").number(field_at(header, 18, 2));
  } else if (event.ends.protocol == ip_protocol::udp) {
    out.key("udplen").number(field_at(header, 4, 2));
  } else if (event.is_icmp) {
    out.key("icmp_id").number(field_at(header, 4, 2));
    out.key("icmp_seq").number(field_at(header, 6, 2));
  }
}

}  // namespace

void write_drop(const Record& record, const EveDropSettings& settings, AlertFormat& alerts) {
  static constexpr std::string_view reasons[] = {"rules", "threshold detection_filter", "flow drop", "stream midstream",
                                                 "stream error"};
  const DropFacts& drop = record.entry.drop;
  if (!drop.is_news && !settings.all_packets) return;
  JsonWriter& out = record.out;
  record.begin("drop");
  if (record.event.has_flow()) out.key("direction").word(record.event.to_server ? "to_server" : "to_client");
  out.key("drop").open_object();
  if (const Bytes ip = record.details[Part::frame]; !ip.empty()) put_ip_fields(out, ip, record.event.ends.ip_version);
  if (const Bytes transport = record.details[Part::payload]; !transport.empty())
    put_transport_fields(out, transport, record.event);
  out.key("reason").word(reasons[static_cast<size_t>(drop.reason)]);
  out.close_object();
  if (settings.verdict) record.put_verdict();
  if (settings.alerts && drop.rule != nullptr) alerts.put_blocker(*drop.rule, out);
  record.end();
}

}  // namespace baleen::eve
