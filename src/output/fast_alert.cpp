#include "output/fast_alert.hpp"

#include <fmt/core.h>

#include "modules/log_text.hpp"

namespace baleen {

void append_fast_alert(const LogEntry& alert, std::string& out) {
  const Event& event = *alert.event;
  const RuleInfo& rule = *alert.rule;
  const Endpoints& ends = event.ends;
  const std::string_view would_drop = alert.action == Action::drop ? "[wDrop] " : "";
  out += fmt::format(
      "{}  {}[**] [{}:{}:{}] {} [**] [Classification: {}] [Priority: {}] {{{}}} {}:{} -> {}:{}\n",
      fast_time(event.stamp.time_us).view(), alert.blocked ? "[Drop] " : would_drop, rule.gid, rule.sid, rule.revision,
      printable(rule.message), rule.category.empty() ? "(null)" : printable(rule.category), rule.priority,
      protocol_name(ends.protocol), address_text(ends.source, ends.ip_version).view(),
      event.is_icmp ? u16{event.icmp.type} : ends.source_port, address_text(ends.destination, ends.ip_version).view(),
      event.is_icmp ? u16{event.icmp.code} : ends.destination_port);
}

}  // namespace baleen
