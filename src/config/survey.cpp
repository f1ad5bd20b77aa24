#include "config/survey.hpp"

#include "config/live_section.hpp"

namespace baleen::config {
namespace {

void collect_asked_keys(const Node& node, std::set<std::string>& keys) {
  if (node.asked_for.empty()) keys.insert(node.key);
  for (const Node& child : node.asked_for) collect_asked_keys(child, keys);
}

}  // namespace

std::set<std::string> honoured_keys() {
  const Node root{.is_surveyed = true};
  read_settings(root, false, read_live_settings(root, {.netfilter_queues = {0}}));
  // These are asked for only if the file has an interface, or an EVE log.
  std::set<std::string> keys{"af-packet", "af-xdp", "pcap", "sensor-name", "stats.enabled"};
  collect_asked_keys(root, keys);
  std::erase_if(keys, [&](const std::string& key) {
    const auto next = keys.lower_bound(key + '.');
    return next != keys.end() && next->starts_with(key + '.');
  });
  return keys;
}

}  // namespace baleen::config
