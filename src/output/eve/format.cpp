#include "output/eve/format.hpp"

#include "output/eve/anomaly.hpp"
#include "output/eve/dialogue.hpp"
#include "output/eve/drop.hpp"
#include "output/eve/file.hpp"
#include "output/eve/flow.hpp"
#include "output/eve/http.hpp"

namespace baleen {

RecordSettings needs_of(const OutputSettings& output) {
  RecordSettings needs;
  needs.files = needs.file_contents = output.file_store.has_value();
  for (const EveSettings& eve : output.eve) {
    needs.flows |= eve.flows || eve.netflows;
    needs.dns |= eve.dns.has_value();
    needs.http |= eve.http.has_value();
    needs.tls |= eve.tls.has_value();
    for (const auto& [dialogue, options] : eve.transactions) needs.transactions |= dialogue;
    needs.files |= eve.files.has_value();
    needs.file_contents |= eve.files && !eve.files->hashes.empty();
    needs.packet_anomalies |= eve.anomalies && (eve.anomalies->decode || eve.anomalies->stream);
    needs.message_anomalies |= eve.anomalies && eve.anomalies->applayer;
    needs.flowbits |= eve.metadata;
    needs.ethernet |= eve.ethernet;
    if (!eve.alerts) continue;
    const EveAlertSettings& alert = eve.alert;
    needs.messages |= alert.app_layer;
    needs.bodies |= alert.app_layer && (alert.http_body || alert.http_body_printable);
    needs.frames |= eve.packet;
    if (alert.payload || alert.payload_printable || alert.payload_length)
      needs.payload_limit = greater(needs.payload_limit, alert.payload_limit);
  }
  return needs;
}

std::string_view EveFormat::lines(std::span<const LogEntry> entries) {
  out_.clear();
  for (const LogEntry& entry : entries)
    write({settings_, rules_, entry, *entry.event, Details::unpack(entry.packed_details), out_, timeline_});
  return out_.written();
}

void EveFormat::write(const eve::Record& record) {
  using enum Event::Kind;
  const Event::Kind kind = record.event.kind;
  if (record.entry.is_tagged_packet()) {
    if (settings_.alerts && settings_.alert.tagged_packets) eve::write_tagged_packet(record);
    return;
  }
  if (kind == match && settings_.alerts) write_alert(record);
  if (kind == drop && settings_.drops) eve::write_drop(record, *settings_.drops, alerts_);
  if (kind == anomaly && settings_.anomalies) eve::write_anomaly(record, *settings_.anomalies);
  if (kind == dns && settings_.dns) dns_.write(record, *settings_.dns);
  if (kind == file && settings_.files) eve::write_files(record, exchange_of(record), *settings_.files);
  if (kind == http && settings_.http) eve::write_http(record, exchange_of(record), *settings_.http);
  if (kind == tls && settings_.tls) tls_.write(record, *settings_.tls);
  if (kind == transaction) eve::write_transaction(record);
  if (kind == flow && settings_.flows) eve::write_flow(record);
  if (kind == flow && settings_.netflows) eve::write_netflow(record);
}

void EveFormat::write_alert(const eve::Record& record) {
  alerts_.begin(record);
  if (settings_.alert.app_layer && record.event.on_message) {
    if (record.event.protocol == AppProtocol::http) put_http_context(record);
    if (record.event.protocol == AppProtocol::dns) dns_.put_context(record);
    if (record.event.protocol == AppProtocol::tls) tls_.put_context(record);
    if (is_dialogue(record.event.protocol)) {
      eve::put_transaction(record, Logging::Place::alert);
      eve::put_alert_files(record, exchange_);
    }
  }
  if (const std::string& frame = record.entry.rule->frame; !frame.empty()) {
    out_.key("frame").open_object();
    out_.key("type").word(frame);
    out_.key("direction").word(record.event.to_server ? "toserver" : "toclient");
    if (record.event.on_message && is_dialogue(record.event.protocol)) eve::put_frame_contents(record);
    if (record.event.on_message) out_.key("tx_id").number(record.event.transaction);
    out_.close_object();
  }
  eve::AlertFormat::end(record);
}

void EveFormat::put_http_context(const eve::Record& record) {
  out_.key("http").open_object();
  eve::put_http_members(out_, exchange_of(record), {.extended = true});
  if (const Bytes body = record.details[Part::body]; !body.empty()) {
    const std::string key = record.event.to_server ? "http_request_body" : "http_response_body";
    if (settings_.alert.http_body_printable) out_.key(key + "_printable").printable(body);
    if (settings_.alert.http_body) out_.key(key).word(base64(body));
  }
  out_.close_object();
  eve::put_alert_files(record, exchange_);
}

// A request that was never answered is logged at its flow's end, by when that may have another protocol.
const eve::HttpExchange& EveFormat::exchange_of(const eve::Record& record) {
  if (record.event.kind == Event::Kind::http || !is_dialogue(record.event.protocol)) exchange_.read(record.details);
  return exchange_;
}

}  // namespace baleen
