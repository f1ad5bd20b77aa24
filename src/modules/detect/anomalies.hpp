#pragma once

#include "decode/anomalies/packet.hpp"
#include "modules/detect/unit.hpp"
#include "proto/protocols.hpp"

namespace baleen {

BALEEN_HD inline void note_misrecognition(const Unit& unit, Anomalies& found) {
  found.note(unit.misrecognition);
  found.note(Anomaly::applayer_unexpected_protocol, unit.misrecognition == Anomaly::applayer_no_tls_after_starttls);
}

BALEEN_HD inline Anomalies packet_anomalies(const Unit& unit, const FlowWork& flow) {
  const Step& step = *unit.step;
  Anomalies found;
  if (step.packet == nullptr) return found;
  audit::check_headers(*step.packet, found);
  step.findings.list_in(found);
  found.note(Anomaly::reassembly_overlap_different_data, flow.contradicts_stream(step));
  found.note(Anomaly::reassembly_seq_gap, !step.gaps().empty());
  note_misrecognition(unit, found);
  return found;
}

// All that the message shows so far. Each is new at its milestone_of.
BALEEN_HD inline Anomalies message_anomalies(const Unit& unit, const HttpSettings& settings, Heap heap) {
  Anomalies found;
  audit_message(settings, heap, unit.protocol, unit.message, unit.body, unit.to_server, found);
  return found;
}

}  // namespace baleen
