#include "config/settings.hpp"

#include <set>

#include "config/sections.hpp"
#include "config/text.hpp"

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

}  // namespace

void add_notice(Notices& notices, const std::string& heading, std::vector<std::string> names) {
  remove_repeats(names);
  if (!names.empty()) notices.push_back(heading + ": " + joined(names, ", "));
}

Settings read_settings(const Node& root, bool prevention) {
  Settings settings;
  Notices& notices = settings.notices;
  settings.prevention = prevention;
  settings.engine = read_engine_settings(root, prevention, notices);
  settings.proto = read_proto_settings(root, prevention, notices);
  settings.rules = read_rule_settings(root, notices);
  settings.output = read_output_settings(root, notices);
  settings.packet_alert_max = read_packet_alert_max(root["packet-alert-max"], settings.packet_alert_max, notices);
  name_unhonoured_settings(root, prevention, notices);
  remove_repeats(notices);
  return settings;
}

}  // namespace baleen::config
