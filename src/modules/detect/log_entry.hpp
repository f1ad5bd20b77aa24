#pragma once

#include <span>

#include "modules/detect/event.hpp"
#include "rules/rule_info.hpp"

namespace baleen {

// What became of a flow, as only the host knows it, since thresholds have a say.
struct FlowOutcome {
  bool alerted = false;
  Action action = Action::alert;  // unless it was passed or dropped
  bool bypassed = false;
};

// An event on the host. What it points to lasts until the sink returns.
struct LogEntry {
  const Event* event = nullptr;
  const u8* packed_details = nullptr;  // null if it has none
  const RuleInfo* rule = nullptr;      // of an alert
  bool blocked = false;
  bool completes_file = false;    // a file's record, with the last range that was missing
  bool stores_files = false;      // a file's record
  FlowOutcome outcome;            // in a flow's record
  Action action = Action::alert;  // of an alert: its rule's, or a rate_filter's
  std::shared_ptr<const NamedTexts> flowvars;

  bool is_tagged_packet() const { return event->kind == Event::Kind::match && rule == nullptr; }
};

class LogSink {
 public:
  virtual ~LogSink() = default;

  // In packet order.
  virtual void write(std::span<LogEntry> entries) = 0;
};

}  // namespace baleen
