#pragma once

#include <span>

#include "modules/detect/event.hpp"
#include "rules/rule_info.hpp"

namespace baleen {

struct RuleSet;

// What became of a flow, as only the host knows it, since thresholds have a say.
struct FlowOutcome {
  bool alerted = false;
  Action action = Action::alert;  // unless it was passed or dropped
  bool bypassed = false;
};

enum class DropReason : u8 { rules, rate_filter, flow, midstream, stream_error };

// What all the matches of a packet came to.
struct PacketOutcome {
  Action action = Action::alert;
  Rejection rejection = Rejection::none;
};

struct DropFacts {
  const RuleInfo* rule = nullptr;  // unless no rule matched the packet itself
  DropReason reason = DropReason::rules;
  bool is_news = false;  // a rule matched it, or it is the first of its direction in a dropped flow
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
  bool rejects = false;   // an alert
  PacketOutcome verdict;  // of an alert or a drop
  DropFacts drop;
  bool is_candidate = false;  // a match before any count, listed on request. If it alerts, that entry follows

  bool is_tagged_packet() const { return event->kind == Event::Kind::match && rule == nullptr; }
};

class LogSink {
 public:
  virtual ~LogSink() = default;

  // In packet order.
  virtual void write(std::span<LogEntry> entries) = 0;
  // The entries from now on are of these rules.
  virtual void use_rules(const RuleSet& /*rules*/) {}
};

}  // namespace baleen
