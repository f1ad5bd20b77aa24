#include "output/eve/anomaly.hpp"

#include "base/anomaly.hpp"
#include "base/ascii.hpp"

namespace baleen::eve {
namespace {

// Suricata spells the events of HTTP, TLS and SMTP in capitals, and the others in small letters.
void put_message_anomaly(JsonWriter& out, std::string_view name) {
  const std::string_view protocol = name.substr(0, name.find('.'));
  std::string event{name.substr(protocol.size() + 1)};
  if (protocol == "http" || protocol == "tls" || protocol == "smtp")
    std::ranges::transform(event, event.begin(), to_upper);
  out.key("app_proto").word(protocol);
  out.key("type").word("applayer");
  out.key("event").word(event);
  out.key("layer").word("proto_parser");
}

}  // namespace

void write_anomaly(const Record& record, const EveAnomalySettings& settings) {
  const auto anomaly = static_cast<Anomaly>(record.event.rule);
  const bool of_message = anomaly >= first_of_messages;
  const bool of_headers = anomaly < first_of_streams;
  if (!(of_message ? settings.applayer : (of_headers ? settings.decode : settings.stream))) return;
  JsonWriter& out = record.out;
  record.begin("anomaly");
  if (of_message) out.key("tx_id").number(record.event.transaction);
  out.key("anomaly").open_object();
  if (of_message) {
    const u32 own_number = record.event.rule - static_cast<u32>(Anomaly::count);
    anomaly < Anomaly::count ? put_message_anomaly(out, name_of(anomaly))
                             : put_message_anomaly(out, events_of(record.event.protocol).at(own_number));
  } else {
    out.key("type").word(of_headers ? "decode" : "stream");
    out.key("event").word(std::string{of_headers ? "decoder." : ""}.append(name_of(anomaly)));
  }
  out.close_object();
  record.end();
}

}  // namespace baleen::eve
