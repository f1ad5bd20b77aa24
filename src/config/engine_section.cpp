#include "config/host_policies.hpp"
#include "config/sections.hpp"

namespace baleen::config {
namespace {

Timeouts read_timeouts(const Node& node, Timeouts fallback) {
  return {.fresh = node["new"].number_or(fallback.fresh),
          .established = node["established"].number_or(fallback.established),
          .closed = node["closed"].number_or(fallback.closed)};
}

FlowSettings read_flow_settings(const Node& root, bool prevention) {
  const Node& timeouts = root["flow-timeouts"];
  FlowSettings flow;
  flow.tcp = read_timeouts(timeouts["tcp"], {.closed = 10});
  flow.udp = read_timeouts(timeouts["udp"], {});
  flow.icmp = read_timeouts(timeouts["icmp"], {});
  flow.other = read_timeouts(timeouts["default"], {});
  flow.fragment_timeout = root["defrag.timeout"].number_or(flow.fragment_timeout);
  flow.stream_depth = root["stream.reassembly.depth"].size_or(0);
  flow.release = root["stream.inline"].flag_or_auto().value_or(prevention) ? Release::immediate : Release::passive;
  flow.midstream = root["stream.midstream"].flag_or(false);
  flow.one_sided = root["stream.async-oneside"].flag_or(false);
  flow.hosts = read_host_policies(root["host-os-policy"]);
  flow.vlan_in_key = root["vlan.use-for-tracking"].flag_or(true);
  flow.depth_in_key = root["decoder.recursion-level.use-for-tracking"].flag_or(true);
  return flow;
}

ChecksumPolicy read_checksum_policy(const Node& root) {
  const std::optional<bool> in_files = root["pcap-file.checksum-checks"].flag_or_auto();
  if (!root["stream.checksum-validation"].flag_or(true)) return ChecksumPolicy::ignore;
  if (!in_files) return ChecksumPolicy::automatic;
  return *in_files ? ChecksumPolicy::validate : ChecksumPolicy::ignore;
}

TunnelSettings read_tunnel_settings(const Node& root, Notices& notices) {
  TunnelSettings tunnels;
  const auto read = [&](std::string_view name, TunnelPorts& ports) {
    const Node& options = root["decoder"][name];
    const bool enabled = options["enabled"].flag_or(true);
    if (enabled && options["ports"].is_empty()) return;
    ports = {.any = enabled && options["ports"].is("any")};
    if (enabled && !ports.any) read_ports(root, options["ports"], ports.listed, notices);
  };
  read("vxlan", tunnels.vxlan);
  read("geneve", tunnels.geneve);
  read("teredo", tunnels.teredo);
  read("gtp", tunnels.gtp);
  return tunnels;
}

}  // namespace

EngineSettings read_engine_settings(const Node& root, bool prevention, Notices& notices) {
  EngineSettings engine;
  engine.threads = root["runmode"].choice_or<u32>(0, {{"single", 1}, {"autofp", 0}, {"workers", 0}, {"auto", 0}});
  engine.checksums = read_checksum_policy(root);
  engine.flow = read_flow_settings(root, prevention);
  engine.tunnels = read_tunnel_settings(root, notices);
  return engine;
}

}  // namespace baleen::config
