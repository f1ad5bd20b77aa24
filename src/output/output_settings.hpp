#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "output/kafka_settings.hpp"
#include "proto/description.hpp"

namespace baleen {

inline bool names_standard_output(const std::filesystem::path& path) {
  return path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

struct LogFileSettings {
  enum class Kind : u8 { regular, stream_socket, datagram_socket, kafka };

  std::filesystem::path path;  // a relative one lies in the log folder; Kafka has none
  bool append = true;
  Kind kind = Kind::regular;
  KafkaSettings kafka;

  bool is_standard_output() const { return names_standard_output(path); }
};

struct EveAlertSettings {
  bool rule_metadata = true;  // alert.metadata
  bool flow = true;
  bool app_layer = true;
  bool payload = false;  // in base64
  bool payload_printable = false;
  bool payload_length = false;
  u32 payload_limit = 4 * kib;
  bool http_body = false;
  bool http_body_printable = false;
  bool tagged_packets = false;
  bool verdict = false;
};

struct EveDropSettings {
  bool alerts = false;
  bool all_packets = false;  // of a dropped flow, and not just the first in each direction
  bool verdict = false;
};

struct EveDnsSettings {
  u32 version = 3;
  bool requests = true;
  bool responses = true;
  bool detailed = true;
  bool grouped = true;
  std::vector<u16> types;  // of the question; none is all
};

struct EveHttpSettings {
  bool extended = false;
  bool all_request_headers = false;
  bool all_response_headers = false;
  std::vector<std::string> headers;
};

enum class TlsField : u8 {
  subject,
  issuer,
  subjectaltname,
  session_resumed,
  serial,
  fingerprint,
  sni,
  version,
  not_before,
  not_after,
  certificate,
  chain,
  ja3,
  ja3s,
  ja4,
  client_names,
  client_certificate,
  client_chain,
  client_alpns,
  server_alpns,
  client_handshake,
  server_handshake,
};

struct EveTlsSettings {
  using enum TlsField;

  std::set<TlsField> fields{subject, issuer, subjectaltname, session_resumed};
  bool resumed_sessions = true;

  static EveTlsSettings extended() {
    EveTlsSettings settings;
    settings.fields.insert({serial, fingerprint, sni, version, not_before, not_after, ja3, ja3s, ja4, client_names,
                            client_alpns, server_alpns});
    return settings;
  }
};

struct EveFileSettings {
  std::set<std::string> hashes;  // of md5, sha1 and sha256
};

struct EveAnomalySettings {
  bool decode = false;
  bool stream = false;
  bool applayer = true;
};

// A type of record that has settings is written if it has them.
struct EveSettings {
  LogFileSettings file{"eve.json"};
  bool alerts = true;
  bool packet = false;  // the alerting frame, in base64
  EveAlertSettings alert;
  std::optional<EveDropSettings> drops;
  std::optional<EveDnsSettings> dns;
  std::optional<EveHttpSettings> http;
  std::optional<EveTlsSettings> tls;
  std::map<AppProtocol, LogOptions> transactions;  // of dialogues
  std::optional<EveFileSettings> files;
  std::optional<EveAnomalySettings> anomalies;
  bool flows = false;
  bool netflows = false;
  bool stats = false;
  bool metadata = true;  // flowbits
  bool ethernet = false;
  bool names_captures = false;           // even if there is only one
  std::optional<u16> community_id_seed;  // none: that id is not written
  std::string sensor_name;
  std::vector<std::string> interfaces;  // of a live sensor; a packet's number, modulo their count, picks its own
  std::optional<bool> ja3;              // if not set, it is written when a rule uses it
  bool ja4 = true;
};

struct FileStoreSettings {
  std::filesystem::path folder = "filestore";  // a relative one lies in the log folder
  bool stores_all = false;
};

struct OutputSettings {
  std::filesystem::path folder = ".";
  std::vector<EveSettings> eve{EveSettings{}};
  std::vector<LogFileSettings> fast{{"fast.log"}};
  std::optional<FileStoreSettings> file_store;

  bool wants_tagged_packets() const {
    return std::ranges::any_of(eve, [](const EveSettings& each) { return each.alerts && each.alert.tagged_packets; });
  }

  std::vector<std::filesystem::path> log_paths() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(eve.size() + fast.size());
    for (const EveSettings& own : eve) paths.push_back(folder / own.file.path);
    for (const LogFileSettings& own : fast) paths.push_back(folder / own.path);
    return paths;
  }

  bool uses_standard_output() const {
    return std::ranges::any_of(eve, &LogFileSettings::is_standard_output, &EveSettings::file) ||
           std::ranges::any_of(fast, &LogFileSettings::is_standard_output);
  }
};

}  // namespace baleen
