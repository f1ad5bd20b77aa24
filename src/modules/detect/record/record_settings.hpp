#pragma once

#include "proto/app_protocol.hpp"

namespace baleen {

// What the logs need from the device, apart from matches.
struct RecordSettings {
  // Kinds of record.
  bool flows = false;
  bool dns = false;
  bool http = false;
  bool tls = false;
  ProtocolSet transactions;  // of dialogues
  bool files = false;
  bool packet_anomalies = false;
  bool message_anomalies = false;

  // Details of any event.
  bool flowbits = false;
  bool ethernet = false;
  bool file_contents = false;

  // Details of alerts.
  bool messages = false;
  bool bodies = false;
  bool contexts = false;  // of datasets
  bool frames = false;
  u32 payload_limit = 0;

  BALEEN_HD bool audits() const { return packet_anomalies || message_anomalies; }
  BALEEN_HD bool makes_records() const {
    return flows || dns || http || tls || !transactions.empty() || files || audits();
  }
  // The walk has a heap only along with the traits, and an audit needs one.
  BALEEN_HD bool needs_traits() const { return flows || ethernet || message_anomalies; }
  BALEEN_HD bool needs_bodies() const { return files || bodies; }
  BALEEN_HD bool visits_matches() const { return ethernet || payload_limit != 0; }
  BALEEN_HD bool visits_datagrams() const { return dns || !transactions.empty() || needs_traits() || audits(); }
  BALEEN_HD bool walks_flows() const { return makes_records() || messages || visits_matches(); }
  BALEEN_HD bool has_details() const { return walks_flows() || flowbits || contexts || frames; }

  // The dialogues whose transactions some record speaks of. That of a flow counts them.
  ProtocolSet watched() const {
    ProtocolSet protocols = transactions;
    if (files) protocols |= file_carriers;
    if (flows || message_anomalies) protocols = ProtocolSet::all();
    return protocols;
  }
};

}  // namespace baleen
