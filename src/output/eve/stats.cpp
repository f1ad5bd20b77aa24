#include "output/eve/stats.hpp"

#include "base/json_writer.hpp"

namespace baleen {

std::string eve_stats_line(const EveSettings& settings, const RunStats& stats) {
  using enum Counter;
  const Counts& counts = stats.counts;
  JsonWriter out;
  const auto put_group = [&](std::string_view name, std::initializer_list<std::pair<std::string_view, u64>> values) {
    out.key(name).open_object();
    for (const auto& [key, value] : values) out.key(key).number(value);
    out.close_object();
  };
  out.open_object();
  out.key("timestamp").word(iso_time(stats.last_time_us).view());
  out.key("event_type").word("stats");
  out.key("stats").open_object();
  out.key("uptime").number(stats.uptime());
  const PortCounts all = stats.all_ports();
  put_group("capture", {{"kernel_packets", stats.ports.empty() ? counts[packets] : all.received + all.kernel_drops},
                        {"kernel_drops", all.kernel_drops}});
  if (!stats.ports.empty()) {
    put_group("ips", {{"accepted", all.released - all.blocked}, {"blocked", all.blocked}, {"rejected", all.rejected}});
    put_group("sensor", {{"rules_loaded", stats.rules},
                         {"reloads", stats.reloads},
                         {"reloads_failed", stats.failed_reloads},
                         {"log_lines_lost", stats.lost_lines},
                         {"gpu_faults", stats.gpu_faults}});
    out.key("interfaces").open_array();
    for (const PortCounts& port : stats.ports) {
      out.open_object();
      out.key("name").text(bytes_of(port.name));
      for (const PortCounts::Figure& figure : PortCounts::figures) out.key(figure.name).number(port.*figure.member);
      out.close_object();
    }
    out.close_array();
  }
  put_group("decoder", {{"pkts", counts[packets]},
                        {"bytes", counts[bytes]},
                        {"avg_pkt_size", counts[bytes] / greater<u64>(counts[packets], 1)}});
  put_group("detect", {{"alert", stats.alerts}, {"alert_queue_overflow", counts[alert_overflow]}});
  put_group("flow", {{"total", counts[flows]},
                     {"active", stats.active_flows},
                     {"spare", stats.spare_flows},
                     {"memuse", stats.flow_bytes}});
  // A connection's state is part of its flow.
  put_group("tcp",
            {{"invalid_checksum", counts[tcp_checksum_bad]}, {"memuse", 0}, {"reassembly_memuse", stats.stream_bytes}});
  out.key("skipped").open_object();
  for (auto i = static_cast<u32>(first_skip_reason); i < counter_count; ++i)
    out.key(name_of(static_cast<Counter>(i))).number(counts.values[i]);
  out.close_object();
  out.close_object();
  if (!settings.sensor_name.empty()) out.key("host").text(bytes_of(settings.sensor_name));
  out.close_line();
  return std::string{out.written()};
}

}  // namespace baleen
