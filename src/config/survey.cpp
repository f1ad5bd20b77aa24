#include "config/survey.hpp"

#include <algorithm>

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
  std::set<std::string> keys{"af-packet", "af-xdp", "pcap"};
  collect_asked_keys(root, keys);
  std::erase_if(keys, [&](const std::string& key) {
    const auto next = keys.lower_bound(key + '.');
    return (next != keys.end() && next->starts_with(key + '.')) ||
           std::ranges::count(fixed_settings(), key, &FixedSetting::key) != 0;
  });
  return keys;
}

}  // namespace baleen::config
