#pragma once

#include <string>
#include <vector>

#include "capture/ports/port_settings.hpp"
#include "config/sensor_settings.hpp"
#include "engine/engine_settings.hpp"
#include "modules/detect/prevention.hpp"
#include "output/output_settings.hpp"
#include "proto/proto_settings.hpp"
#include "rules/rule_settings.hpp"

namespace baleen {

// All that the configuration files and the command line decide.
struct Settings {
  EngineSettings engine;
  ProtoSettings proto;
  RuleSettings rules;
  OutputSettings output;
  LiveSettings live;
  SensorSettings sensor;
  Prevention prevention;
  bool rule_errors_fatal = false;  // --init-errors-fatal: an invalid rule ends the run
  u32 packet_alert_max = 15;
  std::vector<std::string> notices;  // each names settings that would change results and are not honoured
};

}  // namespace baleen
