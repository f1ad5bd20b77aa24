#include "output/eve/anomaly.hpp"

#include "base/anomaly.hpp"
#include "base/ascii.hpp"

namespace baleen::eve {
namespace {

// Suricata spells the events of HTTP, TLS and SMTP in capitals, and the others in small letters.
void put_application_anomaly(JsonWriter& out, std::string_view protocol, std::string event, std::string_view layer) {
  if (protocol == "http" || protocol == "tls" || protocol == "smtp" || layer == "proto_detect")
    std::ranges::transform(event, event.begin(), to_upper);
  if (!protocol.empty()) out.key("app_proto").word(protocol);
  out.key("type").word("applayer");
  out.key("event").word(event);
  out.key("layer").word(layer);
}

void put_message_anomaly(JsonWriter& out, const std::string& name) {
  const size_t dot = name.find('.');
  put_application_anomaly(out, std::string_view{name}.substr(0, dot), name.substr(dot + 1), "proto_parser");
}

}  // namespace

void write_anomaly(const Record& record, const EveAnomalySettings& settings) {
  const auto anomaly = static_cast<Anomaly>(record.event.rule);
  const AppProtocol protocol = record.event.protocol;
  const bool of_message = anomaly >= first_of_messages;
  const bool of_application = anomaly >= first_of_recognition;
  const bool of_headers = anomaly < first_of_streams;
  if (!(of_application ? settings.applayer : (of_headers ? settings.decode : settings.stream))) return;
  JsonWriter& out = record.out;
  record.begin("anomaly");
  if (of_message) out.key("tx_id").number(record.event.transaction);
  out.key("anomaly").open_object();
  if (of_message) {
    const u32 own_number = record.event.rule - static_cast<u32>(Anomaly::count);
    put_message_anomaly(out,
                        anomaly < Anomaly::count ? std::string{name_of(anomaly)} : events_of(protocol).at(own_number));
  } else if (of_application) {
    put_application_anomaly(out, protocol == AppProtocol::unknown ? "" : name_of(protocol),
                            std::string{name_of(anomaly)}, "proto_detect");
  } else {
    out.key("type").word(of_headers ? "decode" : "stream");
    out.key("event").word(std::string{of_headers ? "decoder." : ""}.append(name_of(anomaly)));
  }
  out.close_object();
  record.end();
}

}  // namespace baleen::eve
