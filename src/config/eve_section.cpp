#include "config/eve_section.hpp"

#include <list>

#include "base/text.hpp"
#include "proto/dns/names.hpp"

namespace baleen::config {
namespace {

// The items of a list, or a lone value.
std::list<Node> items_of(const Node& list) {
  if (!list.is_set()) return list.children;
  return {{.name = "0", .key = list.key, .origin = list.origin, .value = list.value}};
}

EveAlertSettings read_alert_type(const Node& options, Omissions& omitted) {
  const Node& metadata = options["metadata"];
  const bool any = !metadata.is_set() || metadata.flag_or(true);
  const Node& size = options["payload-buffer-size"];
  const u64 limit = size.size_or(4 * kib);
  if (limit == 0 || limit > gib) size.reject("a size from 1 byte to 1 GiB");
  omitted.note_if_on(options, "alert",
                     {"websocket-payload", "websocket-payload-printable", "xff.enabled", "metadata.rule.raw",
                      "metadata.rule.reference"});
  return {.rule_metadata = metadata["rule.metadata"].flag_or(any),
          .flow = metadata["flow"].flag_or(any),
          .app_layer = metadata["app-layer"].flag_or(any),
          .payload = options["payload"].flag_or(false),
          .payload_printable = options["payload-printable"].flag_or(false),
          .payload_length = options["payload-length"].flag_or(false),
          .payload_limit = static_cast<u32>(limit),
          .http_body = options["http-body"].flag_or(false),
          .http_body_printable = options["http-body-printable"].flag_or(false),
          .tagged_packets = options["tagged-packets"].flag_or(false),
          .verdict = options["verdict"].flag_or(false)};
}

EveDnsSettings read_dns_type(const Node& options) {
  EveDnsSettings dns{.version = options["version"].choice_or<u32>(3, {{"2", 2}, {"3", 3}}),
                     .requests = options["requests"].flag_or(true),
                     .responses = options["responses"].flag_or(true)};
  dns.detailed = dns.grouped = options["formats"].is_empty();
  for (const Node& format : items_of(options["formats"]))
    *format.choice_or(&dns.detailed, {{"detailed", &dns.detailed}, {"grouped", &dns.grouped}}) = true;
  for (const Node& name : items_of(options[options["types"].is_empty() ? "custom" : "types"])) {
    const std::optional<u16> type = dns::type_named(name.value);
    if (!type) name.reject("a type of DNS record, such as aaaa");
    dns.types.push_back(*type);
  }
  return dns;
}

EveHttpSettings read_http_type(const Node& options) {
  const u32 dumped =
      options["dump-all-headers"].choice_or<u32>(0, {{"none", 0}, {"request", 1}, {"response", 2}, {"both", 3}});
  EveHttpSettings http{options["extended"].flag_or(false), (dumped & 1) != 0, (dumped & 2) != 0,
                       options["custom"].texts()};
  for (std::string& name : http.headers) std::ranges::replace(name, '_', '-');
  return http;
}

EveTlsSettings read_tls_type(const Node& options) {
  using enum TlsField;
  EveTlsSettings tls = options["extended"].flag_or(false) ? EveTlsSettings::extended() : EveTlsSettings{};
  if (!options["custom"].is_empty()) tls.fields.clear();
  for (const Node& name : items_of(options["custom"])) {
    tls.fields.insert(name.choice_or(subject, {{"subject", subject},
                                               {"issuer", issuer},
                                               {"subjectaltname", subjectaltname},
                                               {"session_resumed", session_resumed},
                                               {"serial", serial},
                                               {"fingerprint", fingerprint},
                                               {"sni", sni},
                                               {"version", version},
                                               {"not_before", not_before},
                                               {"not_after", not_after},
                                               {"certificate", certificate},
                                               {"chain", chain},
                                               {"ja3", ja3},
                                               {"ja3s", ja3s},
                                               {"ja4", ja4},
                                               {"client", client_names},
                                               {"client_certificate", client_certificate},
                                               {"client_chain", client_chain},
                                               {"client_alpns", client_alpns},
                                               {"server_alpns", server_alpns},
                                               {"client_handshake", client_handshake},
                                               {"server_handshake", server_handshake}}));
  }
  tls.resumed_sessions = options["session-resumption"].flag_or(true);
  return tls;
}

EveFileSettings read_files_type(const Node& options, Omissions& omitted) {
  EveFileSettings files;
  for (const Node& name : items_of(options["force-hash"]))
    files.hashes.insert(name.choice_or("md5", {{"md5", "md5"}, {"sha1", "sha1"}, {"sha256", "sha256"}}));
  if (options["force-md5"].flag_or(false)) files.hashes.insert("md5");
  omitted.note_if_on(options, "files", {"force-magic"});
  return files;
}

EveAnomalySettings read_anomaly_type(const Node& options, Omissions& omitted) {
  omitted.note_if_on(options, "anomaly", {"packethdr"});
  return {.decode = options["types.decode"].flag_or(false),
          .stream = options["types.stream"].flag_or(false),
          .applayer = options["types.applayer"].flag_or(true)};
}

// False if no dialogue has that kind of record.
bool read_dialogue_type(const std::string& kind, const Node& options, EveSettings& eve, Omissions& omitted) {
  bool is_known = false;
  for (const AppProtocol dialogue : dialogues()) {
    if (describe(dialogue).section != kind) continue;
    LogOptions& own = eve.transactions[dialogue];
    for (const Node& option : options.children) own[option.name] = option.texts();
    own["extended"] = {options["extended"].flag_or(false) ? "yes" : "no"};
    for (const auto& [key, choices] : describe(dialogue).log_choices) {
      for (const Node& listed : items_of(options[key])) {
        if (std::ranges::count(choices, lowered(listed.value)) == 0)
          omitted.options.push_back(joined({kind, key, listed.value}, "."));
      }
    }
    is_known = true;
  }
  return is_known;
}

void read_record_type(const std::string& kind, const Node& options, EveSettings& eve, Omissions& omitted) {
  if (kind == "alert") {
    eve.alerts = true;
    eve.packet = options["packet"].flag_or(false);
    eve.alert = read_alert_type(options, omitted);
  } else if (kind == "drop") {
    eve.drops = {options["alerts"].flag_or(false), options["flows"].choice_or(false, {{"start", false}, {"all", true}}),
                 options["verdict"].flag_or(false)};
  } else if (kind == "anomaly") {
    eve.anomalies = read_anomaly_type(options, omitted);
  } else if (kind == "dns") {
    eve.dns = read_dns_type(options);
  } else if (kind == "http") {
    eve.http = read_http_type(options);
  } else if (kind == "tls") {
    eve.tls = read_tls_type(options);
  } else if (kind == "files") {
    eve.files = read_files_type(options, omitted);
  } else if (kind == "flow" || kind == "netflow") {
    (kind == "flow" ? eve.flows : eve.netflows) = true;
  } else if (kind == "stats") {
    eve.stats = true;
    omitted.note_if_on(options, "stats", {"threads", "deltas"});
  } else if (!read_dialogue_type(kind, options, eve, omitted)) {
    omitted.record_types.push_back(kind);
  }
}

}  // namespace

std::list<Node> Omissions::items_with_kinds(const Node& list) {
  std::list<Node> items;
  for (Node& item : items_of(list)) {
    if (!parse_number<u32>(item.name)) {
      misplaced.push_back(item.key);
    } else if (!item.is_empty()) {
      for (const Node& child : item.children) {
        if (child.name != item.item_kind() || child.is_set()) misplaced.push_back(child.key);
      }
      for (const Node& option : item.item_options().children) {
        if (parse_number<u32>(option.name)) misplaced.push_back(option.key);
      }
      items.push_back(std::move(item));
    }
  }
  return items;
}

EveSettings read_eve(const Node& root, const Node& options, Omissions& omitted) {
  EveSettings eve{.alerts = false};
  for (const Node& type : omitted.items_with_kinds(options["types"])) {
    if (type.item_options()["enabled"].flag_or(true))
      read_record_type(type.item_kind(), type.item_options(), eve, omitted);
  }
  eve.stats = eve.stats && root["stats.enabled"].flag_or(true);
  eve.metadata = options["metadata"].flag_or(true);
  eve.names_captures = options["pcap-file"].flag_or(false);
  eve.ethernet = options["ethernet"].flag_or(false);
  eve.sensor_name = root["sensor-name"].text_or(options["sensor-name"].value);
  eve.ja3 = root["app-layer.protocols.tls.ja3-fingerprints"].flag_or_auto();
  eve.ja4 = root["app-layer.protocols.tls.ja4-fingerprints"].flag_or_auto().value_or(true);
  if (options["community-id"].flag_or(false)) {
    const Node& seed = options["community-id-seed"];
    if (seed.number_or(0) > 0xffff) seed.reject("a number up to 65535");
    eve.community_id_seed = static_cast<u16>(seed.number_or(0));
  }
  omitted.note_if_on(options, "eve-log",
                     {"xff.enabled", "suricata-version", "prefix", "threaded", "rotate-interval", "filemode"});
  return eve;
}

}  // namespace baleen::config
