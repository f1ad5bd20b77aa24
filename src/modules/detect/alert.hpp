#pragma once

#include <vector>

#include "modules/detect/event.hpp"
#include "rules/rule_info.hpp"

namespace baleen {

struct HostEvent {
  Event event;
  std::vector<u8> frame;  // only if the logs want it
};

struct Alert {
  const Event& event;
  const RuleInfo& rule;
  Bytes frame;
  bool blocked;
};

class AlertSink {
 public:
  virtual ~AlertSink() = default;

  // In packet order.
  virtual void write(const std::vector<Alert>& alerts) = 0;
};

}  // namespace baleen
