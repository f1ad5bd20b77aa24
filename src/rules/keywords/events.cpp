#include <algorithm>

#include "base/anomaly.hpp"
#include "proto/description.hpp"
#include "proto/protocols.hpp"
#include "rules/keywords/missing_keywords.hpp"
#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

// Suricata has further names, of events that Baleen cannot tell. So one that is not known need not be a mistake.
Anomaly anomaly_named(const std::string& name) {
  for (u32 code = 1; code < static_cast<u32>(Anomaly::count); ++code) {
    if (name_of(static_cast<Anomaly>(code)) == name) return static_cast<Anomaly>(code);
  }
  if (std::ranges::count(events_never_raised(), name) > 0) return Anomaly::none;
  if (name.empty() || name.back() == '.') refuse("it takes the name of an event");
  throw Unsupported(fmt::format("the event {} is not detected", name));
}

std::string as_logged(std::string_view name) {
  static const std::map<std::string, std::string> spellings{
      {"dns.not_a_request", "dns.not_request"},
      {"dns.not_a_response", "dns.not_response"},
      {"stream.3whs_synack_resend_with_different_ack", "stream.3whs_synack_resend_with_diff_ack"},
      {"stream.est_synack_resend_with_different_ack", "stream.est_synack_resend_with_diff_ack"}};
  const std::string small = lowered(name);
  return spellings.contains(small) ? spellings.at(small) : small;
}

void require(RuleDraft& draft, const BufferKind& buffer, Anomaly anomaly, AppProtocol dialogue = AppProtocol::unknown) {
  draft.events.emplace_back(dialogue, anomaly);
  DraftContent content;
  content.pattern = std::string(1, static_cast<char>(code_of(anomaly)));
  draft.add_test_to(buffer, content);
}

void compile_packet_event(RuleDraft& draft, std::string_view name) {
  take_prefix(name, "decoder.");
  const Anomaly anomaly = anomaly_named(as_logged(name));
  if (anomaly >= first_of_recognition) refuse("{} is an event for app-layer-event", name);
  draft.rule.without_ip = true;
  if (name.starts_with("ipv6.") || name.starts_with("icmpv6.")) draft.ip_version = 6;
  require(draft, {Field::packet_anomalies}, anomaly);
}

void compile_message_event(RuleDraft& draft, std::string_view value) {
  const std::string name = as_logged(value);
  for (const AppProtocol dialogue : dialogues()) {
    const std::vector<std::string> events = events_of(dialogue);
    const auto number = static_cast<u32>(std::ranges::find(events, name) - events.begin());
    if (number < events.size())
      return require(draft, {Field::message_anomalies, dialogue, direction::both, milestone::oddity},
                     own_anomaly(number), dialogue);
  }
  const Anomaly anomaly = anomaly_named(name);
  if (anomaly == Anomaly::none) return require(draft, {Field::packet_anomalies}, anomaly);
  if (anomaly < first_of_recognition) refuse("{} is an event for decode-event or stream-event", name);
  if (anomaly < first_of_messages) return require(draft, {Field::packet_anomalies}, anomaly);
  const auto protocol = choose<AppProtocol>(name.substr(0, name.find('.')), {{"http", AppProtocol::http},
                                                                             {"http2", AppProtocol::http2},
                                                                             {"dns", AppProtocol::dns},
                                                                             {"tls", AppProtocol::tls}});
  require(draft, {Field::message_anomalies, protocol, direction::both, milestone_of(anomaly)}, anomaly);
}

}  // namespace

// Suricata shows a transaction's events to both directions, and its own rules ask the client's side for some that
// responses raise. Here an event is seen only with its message, so such a rule is turned round.
void face_response_events(RuleDraft& draft) {
  if (draft.rule.directions != direction::to_server || draft.clauses.size() != 1) return;
  const DraftClause& clause = draft.clauses.front();
  if (clause.buffer.field != Field::message_anomalies || clause.buffer.protocols != AppProtocol::http) return;
  const auto is_of_response = [](const BufferTest& test) {
    const auto anomaly = message_anomaly_with(static_cast<u8>(std::get<DraftContent>(test).pattern[0]));
    return anomaly == Anomaly::http_too_many_encoding_layers || anomaly == Anomaly::http_abnormal_ce_header ||
           name_of(anomaly).find("response") != std::string::npos;
  };
  if (!std::ranges::all_of(clause.tests, is_of_response)) return;
  draft.rule.directions = direction::to_client;
  std::swap(draft.source, draft.destination);
}

void add_event_keywords(KeywordTable& table) {
  for (const char* name : {"decode-event", "engine-event"})
    table.add(name, [](RuleDraft& draft, std::string_view value) { compile_packet_event(draft, lowered(value)); });
  table.add("stream-event",
            [](RuleDraft& draft, std::string_view value) { compile_packet_event(draft, "stream." + lowered(value)); });
  table.add("app-layer-event", compile_message_event);
}

}  // namespace baleen
