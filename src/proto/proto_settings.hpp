#pragma once

#include <array>

#include "base/search.hpp"
#include "proto/field.hpp"
#include "proto/wanted_events.hpp"

namespace baleen {

struct BodyLimits {
  // An open body is carried whole from batch to batch, which bounds what can be asked for.
  static constexpr u32 highest_limit = mib;

  u32 limit;         // bytes inspected, 1 to highest_limit
  u32 minimal_size;  // a passive sensor waits for this much, or for the body's end
  u32 window;        // how far later inspections look back
};

struct HttpSettings {
  bool enabled = true;
  BodyLimits request{100 * kib, 32 * kib, 4 * kib};
  BodyLimits response{100 * kib, 40 * kib, 16 * kib};
  bool body_inline = false;  // inspect bodies as they arrive
  bool double_decode_path = false;
  bool double_decode_query = false;
  u32 decompress_layers = 2;  // 0 to 2
  bool audits_thoroughly = false;
  bool names_files = false;  // a request's first line is kept until its response ends
};

struct DnsSettings {
  using Ports = std::array<u16, 8>;  // unused entries are 0

  bool over_udp = true;
  bool over_tcp = true;
  Ports udp_ports{53};
  Ports tcp_ports{53};
};

// What is still inspected once a session is encrypted.
enum class EncryptionHandling : u8 { track_only, full, bypass };

struct TlsSettings {
  bool enabled = true;
  EncryptionHandling encryption = EncryptionHandling::track_only;
  bool reports_records = false;
};

// Its protocol's Description says what the options are.
struct DialogueSettings {
  bool over_tcp = true;
  bool over_udp = true;
  std::array<u16, 4> ports{};  // unused entries are 0
  std::array<u32, 8> options{};

  static std::array<DialogueSettings, dialogue_count> stock();
};

struct ProtoSettings {
  HttpSettings http;
  DnsSettings dns;
  TlsSettings tls;
  std::array<DialogueSettings, dialogue_count> dialogues = DialogueSettings::stock();
  std::array<u8, 64> words{};  // an option that is a list gives 1 more than where it starts, or 0 for its stock value
  u32 chunk_size_to_server = 2560;
  u32 chunk_size_to_client = 2560;
  bool is_inline = false;

  // What the rules and the logs ask of dialogues.
  FieldSet wanted;
  WantedEvents events;
  ProtocolSet watched;
  ProtocolSet logged;
  bool keeps_files = false;  // whole, for their hashes or to be stored

  BALEEN_HD const DialogueSettings& of(AppProtocol dialogue) const {
    return dialogues[static_cast<u32>(dialogue) - first_dialogue];
  }
  DialogueSettings& of(AppProtocol dialogue) { return dialogues[static_cast<u32>(dialogue) - first_dialogue]; }

  // Turns on what the parsers do only for rules on these fields. It stays on, since open flows may count on it.
  void provide(const FieldSet& fields, ProtocolSet inspected) {
    wanted.add(fields);
    watched |= inspected;
    keeps_files = keeps_files || fields.has(Field::whole_file);
    http.names_files = http.names_files || fields.has(Field::file_name);
    tls.reports_records = tls.reports_records || fields.has_any(Field::tls_record, Field::tls_record_data);
  }
};

}  // namespace baleen
