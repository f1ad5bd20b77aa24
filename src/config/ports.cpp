#include "config/sections.hpp"
#include "config/text.hpp"

namespace baleen::config {
namespace {

// Expands port variables, lists and ranges. `node` is the setting to blame.
void collect_ports(const Node& root, const Node& node, std::string list, u32 depth, std::vector<u16>& ports) {
  constexpr u32 deepest_variable = 8;
  std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == ' '; });
  for (std::string_view rest = list; !rest.empty();) {
    std::string_view item = take_until(rest, ',');
    const Node& variable = root["vars.port-groups"][item.substr(item.starts_with('$') ? 1 : item.size())];
    if (!variable.is_empty() && depth < deepest_variable) {
      for (const std::string& text : variable.texts()) collect_ports(root, node, text, depth + 1, ports);
      continue;
    }
    const u16 first = parse_number<u16>(take_until(item, ':')).value_or(0);
    const u16 last = item.empty() ? first : parse_number<u16>(item).value_or(0);
    if (first == 0 || last < first) node.reject("a list of ports, ranges or port variables");
    for (u32 port = first; port <= last; ++port) ports.push_back(static_cast<u16>(port));
  }
}

}  // namespace

void read_ports(const Node& root, const Node& node, std::span<u16> ports, Notices& notices) {
  std::vector<u16> wanted;
  for (const std::string& text : node.texts()) collect_ports(root, node, text, 0, wanted);
  if (wanted.size() > ports.size()) {
    notices.push_back(node.key + ": using the first " + std::to_string(ports.size()) + " ports");
  }
  std::copy_n(wanted.begin(), std::min(wanted.size(), ports.size()), ports.begin());
}

}  // namespace baleen::config
