#include "control/metrics.hpp"

#include <fmt/format.h>

#include "modules/log_text.hpp"

namespace baleen {
namespace {

std::string family(std::string_view name, std::string_view type, std::string_view meaning) {
  return fmt::format("# HELP baleen_{0} {1}\n# TYPE baleen_{0} {2}\n", name, meaning, type);
}

std::string lone_figure(std::string_view name, std::string_view meaning, u64 value) {
  return family(name, name.ends_with("_total") ? "counter" : "gauge", meaning) +
         fmt::format("baleen_{} {}\n", name, value);
}

// Linux allows quotes and backslashes in an interface's name.
std::string label_of(const PortCounts& port) {
  std::string label = "interface=\"";
  for (const char letter : printable(port.name)) label.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
  return label + '"';
}

std::string delays_of(const PortCounts& port) {
  std::string text;
  u64 frames = 0;
  for (size_t i = 0; i < port.by_delay.size(); ++i) {
    const auto& bounds = PortCounts::delay_bounds_us;
    text += fmt::format("baleen_delay_seconds_bucket{{{},le=\"{}\"}} {}\n", label_of(port),
                        i < bounds.size() ? fmt::to_string(bounds[i] / 1e6) : "+Inf", frames += port.by_delay[i]);
  }
  return text + fmt::format("baleen_delay_seconds_sum{{{0}}} {1}\nbaleen_delay_seconds_count{{{0}}} {2}\n",
                            label_of(port), static_cast<double>(port.total_delay_us) / 1e6, frames);
}

}  // namespace

std::string metrics_text(const RunStats& stats) {
  std::string text =
      lone_figure("uptime_seconds", "time since the start", stats.uptime()) +
      lone_figure("packets_total", "packets inspected", stats.counts[Counter::packets]) +
      lone_figure("bytes_total", "bytes inspected", stats.counts[Counter::bytes]) +
      lone_figure("flows_total", "flows seen", stats.counts[Counter::flows]) +
      lone_figure("alerts_total", "alerts raised", stats.alerts) +
      lone_figure("flows_active", "flows being followed", stats.active_flows) +
      lone_figure("flows_spare", "flows that there is still room for", stats.spare_flows) +
      lone_figure("stream_bytes", "memory that holds streams", stats.stream_bytes) +
      lone_figure("rules_loaded", "rules in force", stats.rules) +
      lone_figure("reloads_total", "reloads of the rules", stats.reloads) +
      lone_figure("reloads_failed_total", "reloads that left the old rules in force", stats.failed_reloads) +
      lone_figure("log_lines_lost_total", "lines that a log would not take", stats.lost_lines) +
      lone_figure("gpu_faults_total", "faults that moved the sensor to the CPU", stats.gpu_faults);
  for (const auto& [name, member, meaning] : PortCounts::figures) {
    text += family(fmt::format("{}_total", name), "counter", meaning);
    for (const PortCounts& port : stats.ports)
      text += fmt::format("baleen_{}_total{{{}}} {}\n", name, label_of(port), port.*member);
  }
  text += family("delay_seconds", "histogram", "time from a frame's arrival to its release");
  for (const PortCounts& port : stats.ports) text += delays_of(port);
  text += family("skipped_total", "counter", "what was not inspected, by reason");
  for (auto i = static_cast<u32>(first_skip_reason); i < counter_count; ++i)
    text += fmt::format("baleen_skipped_total{{reason=\"{}\"}} {}\n", name_of(static_cast<Counter>(i)),
                        stats.counts.values[i]);
  return text;
}

}  // namespace baleen
