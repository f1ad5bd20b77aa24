#include <algorithm>

#include "base/anomaly.hpp"
#include "proto/description.hpp"
#include "proto/protocols.hpp"
#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

// Suricata has many more events than are detected here, so a name that is not known need not be a mistake.
Anomaly anomaly_named(const std::string& name) {
  for (u32 code = 1; code < static_cast<u32>(Anomaly::count); ++code) {
    if (name_of(static_cast<Anomaly>(code)) == name) return static_cast<Anomaly>(code);
  }
  if (name.empty() || name.back() == '.') refuse("it takes the name of an event");
  throw Unsupported(fmt::format("the event {} is not detected", name));
}

void require(RuleDraft& draft, const BufferKind& buffer, Anomaly anomaly) {
  DraftContent content;
  content.pattern = std::string(1, static_cast<char>(anomaly));
  draft.add_test_to(buffer, content);
}

void compile_packet_event(RuleDraft& draft, std::string_view name) {
  take_prefix(name, "decoder.");
  const Anomaly anomaly = anomaly_named(std::string{name});
  if (anomaly >= first_of_messages) refuse("{} is an event for app-layer-event", name);
  draft.rule.without_ip = true;
  if (name.starts_with("ipv6.") || name.starts_with("icmpv6.")) draft.ip_version = 6;
  require(draft, {Field::packet_anomalies}, anomaly);
}

void compile_message_event(RuleDraft& draft, std::string_view value) {
  static const std::map<std::string, std::string> spellings{{"dns.not_a_request", "dns.not_request"},
                                                            {"dns.not_a_response", "dns.not_response"}};
  std::string name = lowered(value);
  if (spellings.contains(name)) name = spellings.at(name);
  for (const AppProtocol dialogue : dialogues()) {
    const std::vector<std::string> events = events_of(dialogue);
    const auto number = static_cast<u32>(std::ranges::find(events, name) - events.begin());
    if (number < events.size())
      return require(draft, {Field::message_anomalies, dialogue, direction::both, milestone::oddity},
                     own_anomaly(number));
  }
  const Anomaly anomaly = anomaly_named(name);
  if (anomaly < first_of_messages) refuse("{} is an event for decode-event or stream-event", name);
  const auto protocol =
      choose<AppProtocol>(name.substr(0, name.find('.')),
                          {{"http", AppProtocol::http}, {"dns", AppProtocol::dns}, {"tls", AppProtocol::tls}});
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
    const auto anomaly = static_cast<Anomaly>(std::get<DraftContent>(test).pattern[0]);
    return anomaly == Anomaly::http_too_many_encoding_layers || name_of(anomaly).find("response") != std::string::npos;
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
