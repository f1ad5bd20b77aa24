#pragma once

#include "decode/anomalies/packet.hpp"
#include "modules/detect/unit.hpp"
#include "proto/protocols.hpp"

namespace baleen {

BALEEN_HD inline Anomalies step_anomalies(const Step& step) {
  Anomalies found;
  if (step.packet == nullptr) return found;
  audit::check_headers(*step.packet, found);
  found.note(step.anomaly);
  found.note(Anomaly::reassembly_seq_gap, !step.gaps().empty());
  return found;
}

// All that the message shows so far. Each is new at its milestone_of.
BALEEN_HD inline Anomalies message_anomalies(const Unit& unit, Heap heap) {
  Anomalies found;
  audit_message(heap, unit.protocol, unit.message, unit.to_server, found);
  return found;
}

}  // namespace baleen
