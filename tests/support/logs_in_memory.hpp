#pragma once

#include "output/eve/format.hpp"
#include "output/eve/ranged_files.hpp"
#include "output/fast_alert.hpp"
#include "support/harness.hpp"

namespace baleen::test {

class LogsInMemory final : public LogSink {
 public:
  LogsInMemory(const EveSettings& settings, const RuleFacts& rules, Inspection& seen)
      : settings_{settings}, eve_{settings, rules}, seen_{seen} {}

  void write(std::span<LogEntry> entries) override {
    ranged_files_.mark(entries);
    seen_.eve += eve_.lines(entries);
    for (const LogEntry& alert : entries) {
      if (alert.rule == nullptr) continue;
      const Event& event = *alert.event;
      seen_.alerts.push_back({alert.rule->sid, event.stamp.number,
                              event.to_server ? event.ends.source_port : event.ends.destination_port, alert.blocked});
      append_fast_alert(alert, seen_.fast);
    }
  }

  void use_rules(const RuleSet& rules) override { eve_ = {settings_, facts_of(rules)}; }

 private:
  EveSettings settings_;
  eve::RangedFiles ranged_files_;
  EveFormat eve_;
  Inspection& seen_;
};

}  // namespace baleen::test
