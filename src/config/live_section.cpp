#include "config/live_section.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/quantity.hpp"

namespace baleen::config {
namespace {

enum class CopyMode : u8 { none, tap, ips };

// An interface's options, which are its own or else those of the entry named `default`.
class InterfaceEntry {
 public:
  InterfaceEntry(const Node& section, std::string_view interface)
      : own_{find(section, interface)}, shared_{find(section, "default")} {}

  const Node& operator[](std::string_view key) const { return own_[key].is_empty() ? shared_[key] : own_[key]; }

 private:
  static const Node& find(const Node& section, std::string_view interface) {
    static const Node absent;
    const auto entry =
        std::ranges::find(section.children, interface, [](const Node& item) { return item["interface"].value; });
    return entry == section.children.end() ? absent : *entry;
  }

  const Node& own_;
  const Node& shared_;
};

CopyMode copy_mode_of(const InterfaceEntry& entry) {
  using enum CopyMode;
  return entry["copy-mode"].choice_or(none, {{"none", none}, {"tap", tap}, {"ips", ips}});
}

PortSettings read_port(const InterfaceEntry& entry, const std::string& interface, Mechanism mechanism) {
  using enum Fanout;
  constexpr u32 most_queues = 256;
  const Node& threads = entry["threads"];
  const PortSettings port{
      .mechanism = mechanism,
      .interface = interface,
      .forwards_to = copy_mode_of(entry) == CopyMode::none ? "" : entry["copy-iface"].value,
      .filter = entry["bpf-filter"].value,
      .queues = threads.is("auto") ? 0 : threads.number_or(0),
      .ring_packets = entry["ring-size"].number_or(0),
      .fanout = entry["cluster-type"].choice_or(
          by_flow, {{"cluster_flow", by_flow}, {"cluster_cpu", by_cpu}, {"cluster_qm", by_card_queue}}),
      .promiscuous = !entry["disable-promisc"].flag_or(false)};
  if (port.queues > most_queues) threads.reject("auto, or a number up to 256");
  if (copy_mode_of(entry) != CopyMode::none && (port.forwards_to.empty() || port.forwards_to == interface))
    throw Error(entry["copy-mode"].origin + ": " + interface +
                " has a copy-mode, so its copy-iface must name another interface");
  return port;
}

std::vector<std::string> listed_interfaces(const Node& section) {
  std::vector<std::string> names;
  for (const Node& entry : section.children) {
    if (!entry["interface"].is_set()) entry.reject("an entry that names its interface");
    if (entry["interface"].value != "default") names.push_back(entry["interface"].value);
  }
  return names;
}

// One of an inline pair brings the other along, since half a link is of no use.
void add_interfaces(const Node& section, const LiveRequest& request, LiveSettings& live) {
  std::vector<std::string> names = listed_interfaces(section);  // also to refuse options that belong to none
  if (!request.interfaces.empty()) names = request.interfaces;
  if (names.empty())
    throw Error("no interface to listen on: list one under " + request.section + ", or name it as in --" +
                request.section + "=eth0");
  const CopyMode mode = copy_mode_of({section, names.front()});
  live.blocks = mode == CopyMode::ips;
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(live.ports, names[i], &PortSettings::interface) != 0) continue;
    const InterfaceEntry entry{section, names[i]};
    if (copy_mode_of(entry) != mode)
      throw Error(request.section + ": " + names.front() + " and " + names[i] + " must have the same copy-mode");
    live.ports.push_back(
        read_port(entry, names[i], request.section == "af-xdp" ? Mechanism::af_xdp : Mechanism::af_packet));
    if (mode != CopyMode::none) names.push_back(live.ports.back().forwards_to);
  }
}

}  // namespace

std::optional<u64> parse_microseconds(std::string_view text) {
  const std::optional<Quantity> time = parse_quantity(text);
  if (!time) return std::nullopt;
  const std::string& unit = time->unit;
  if (!(unit.empty() || unit == "us" || unit == "ms" || unit == "s")) return std::nullopt;
  const double microseconds = time->count * (unit == "us" ? 1 : (unit == "s" ? 1e6 : 1e3));
  return microseconds <= 60e6 ? std::optional{static_cast<u64>(microseconds)} : std::nullopt;
}

LiveSettings read_live_settings(const Node& root, const LiveRequest& request) {
  LiveSettings live{.blocks = !request.netfilter_queues.empty()};
  for (const u16 queue : request.netfilter_queues)
    live.ports.push_back({.mechanism = Mechanism::nfqueue, .netfilter_queue = queue});
  if (!root["nfq.mode"].is("accept") && root["nfq.mode"].is_set() && live.blocks) root["nfq.mode"].reject("accept");
  const bool queue_fails_open = root["nfq.fail-open"].flag_or(false) && live.blocks;
  if (!request.section.empty()) add_interfaces(root[request.section], request, live);
  for (PortSettings& port : live.ports) {
    if (!request.filter.empty() || port.filter.empty())
      port.filter = request.filter.empty() ? root["bpf-filter"].value : request.filter;
  }
  live.fails_open = root["live.fail-open"].flag_or(queue_fails_open) && live.is_inline();
  const Node& latency = root["live.max-latency"];
  const std::optional<u64> latency_us = parse_microseconds(latency.text_or(live.is_inline() ? "0.1ms" : "10ms"));
  if (!latency_us) latency.reject("a time such as 500us or 2ms, up to 60s");
  live.max_latency_us = *latency_us;
  return live;
}

SensorSettings read_sensor_settings(const Node& root) {
  SensorSettings sensor{
      .user = root["run-as.user"].value, .group = root["run-as.group"].value, .pid_file = root["pid-file"].value};
  const std::optional<bool> takes_commands = root["unix-command.enabled"].flag_or_auto();
  const Node& socket_name = root["unix-command.filename"];
  if (takes_commands.value_or(true)) {
    sensor.commands = {std::filesystem::path{"/var/run/suricata"} / socket_name.text_or("suricata-command.socket"),
                       takes_commands.value_or(socket_name.is_set())};
  }
  const Node& address = root["live.metrics"];
  if (address.truth().value_or(true))
    sensor.metrics = {address.is_set() && !address.truth() ? address.value : "127.0.0.1:9918", address.is_set()};
  const Node& interval = root["stats.interval"];
  sensor.stats_seconds = interval.number_or(sensor.stats_seconds);
  if (sensor.stats_seconds == 0) interval.reject("at least 1");
  return sensor;
}

}  // namespace baleen::config
