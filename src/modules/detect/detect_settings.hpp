#pragma once

#include "flow/flow_settings.hpp"
#include "modules/record/record_settings.hpp"
#include "proto/proto_settings.hpp"

namespace baleen {

struct DetectSettings {
  ProtoSettings proto;
  FlowSettings flow;
  bool prevention = false;
  RecordSettings record;
  u32 packet_alert_max = 15;
  bool profile = false;
  bool tagged_packets = false;  // some log wants them
};

}  // namespace baleen
