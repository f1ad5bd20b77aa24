#pragma once

#include "flow/flow_settings.hpp"
#include "modules/detect/prevention.hpp"
#include "modules/detect/record/record_settings.hpp"
#include "proto/proto_settings.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

struct DetectSettings {
  ProtoSettings proto;
  FlowSettings flow;
  Prevention prevention;
  RecordSettings record;
  u32 packet_alert_max = 15;
  bool profile = false;
  bool tagged_packets = false;  // some log wants them
  bool lists_candidates = false;
  bool writes_while_judging = false;  // only if no frame waits for its verdict

  // Turns on what is done only for some rules.
  void provide(const RuleSet& rules) {
    proto.provide(rules.layout.fields, rules.layout.inspected);
    proto.events.add(rules.layout.events);
    proto.events.of_tcp = proto.events.of_tcp || record.packet_anomalies;
    if (record.message_anomalies) proto.events.add_all_of_applications();
    proto.http.audits_thoroughly = proto.events.costly_of_http;
    proto.is_inline = flow.release == Release::immediate;
    proto.logged = record.transactions;
    proto.watched |= record.watched();
    proto.keeps_files = proto.keeps_files || record.file_contents;
    record.contexts = std::any_of(rules.infos.begin(), rules.infos.end(),
                                  [](const RuleInfo& rule) { return !rule.contexts.empty() || rule.needs_values(); });
  }
};

}  // namespace baleen
