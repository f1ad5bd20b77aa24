#include "config/settings.hpp"

#include <set>

#include "base/text.hpp"
#include "config/live_section.hpp"

namespace baleen::config {
namespace {

void remove_repeats(std::vector<std::string>& texts) {
  std::set<std::string> seen;
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
}

u32 read_packet_alert_max(const Node& node, u32 fallback, Notices& notices) {
  const u32 most = node.number_or(fallback);
  if (most != 0) return most;
  notices.push_back(node.key + " cannot be 0; using " + std::to_string(fallback));
  return fallback;
}

// Packets that were let through unseen leave holes in what is known of a connection, which must not then cost it its
// life.
Prevention read_prevention(const Node& root, bool is_on, bool fails_open) {
  const Node& policy = root[root["stream.midstream-policy"].is_set() ? "stream.midstream-policy" : "exception-policy"];
  const bool lets_through = root["stream.midstream"].flag_or(false) || policy.is("ignore") || policy.is("bypass") ||
                            policy.value.starts_with("pass-");
  return {is_on, !lets_through && !fails_open, root["stream.drop-invalid"].flag_or(true) && !fails_open};
}

}  // namespace

void add_notice(Notices& notices, const std::string& heading, std::vector<std::string> names) {
  remove_repeats(names);
  if (!names.empty()) notices.push_back(heading + ": " + joined(names, ", "));
}

Settings read_settings(const Node& root, bool simulates_prevention, const LiveSettings& live) {
  const bool prevention = simulates_prevention || live.blocks;
  Settings settings;  // filled in afterwards, since GCC 12 frees a member twice if an initialiser throws
  settings.live = live;
  if (!live.ports.empty()) settings.sensor = read_sensor_settings(root);
  Notices& notices = settings.notices;
  settings.engine = read_engine_settings(root, prevention, notices);
  settings.prevention = read_prevention(root, prevention, live.fails_open);
  settings.engine.flow.guards_streams = prevention && settings.engine.flow.release == Release::immediate;
  settings.proto = read_proto_settings(root, prevention, notices);
  const DialogueSettings& smb = settings.proto.of(AppProtocol::smb);
  settings.engine.flow.smb_ports = smb.over_tcp ? smb.ports : decltype(smb.ports){};
  settings.engine.flow.smb_depth = root["app-layer.protocols.smb.stream-depth"].size_or(0);
  // Suricata's default for a file without this key would let a body through before judging it.
  if (live.blocks && !root["app-layer.protocols.http.libhtp.default-config.http-body-inline"].is_set())
    settings.proto.http.body_inline = settings.engine.flow.guards_streams;
  settings.rules = read_rule_settings(root, notices);
  settings.output = read_output_settings(root, notices);
  settings.packet_alert_max = read_packet_alert_max(root["packet-alert-max"], settings.packet_alert_max, notices);
  name_unhonoured_settings(root, settings, notices);
  remove_repeats(notices);
  return settings;
}

}  // namespace baleen::config
