#include "base/error.hpp"
#include "base/text.hpp"
#include "config/sections.hpp"

namespace baleen::config {
namespace {

struct PortList {
  std::vector<u16> ports;
  size_t text_size = 0;  // with the variables written out
};

// Expands port variables, lists and ranges. `node` is the setting to blame.
void collect_ports(const Node& root, const Node& node, std::string list, u32 depth, PortList& found) {
  constexpr u32 deepest_variable = 64;
  constexpr size_t most_ports = 1'000'000;
  if (depth > deepest_variable) throw Error(node.origin + ": " + node.key + ": variables nest more than 64 deep");
  found.text_size += list.size();
  if (found.text_size > mib) throw Error(node.origin + ": " + node.key + ": its variables come to more than 1 MiB");
  std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == ' '; });
  for (std::string_view rest = list; !rest.empty();) {
    std::string_view item = take_until(rest, ',');
    const Node& variable = root["vars.port-groups"][item.substr(item.starts_with('$') ? 1 : item.size())];
    if (!variable.is_empty()) {
      for (const std::string& text : variable.texts()) collect_ports(root, node, text, depth + 1, found);
      continue;
    }
    const u16 first = parse_number<u16>(take_until(item, ':')).value_or(0);
    const u16 last = item.empty() ? first : parse_number<u16>(item).value_or(0);
    if (first == 0 || last < first) node.reject("a list of ports, ranges or port variables");
    for (u32 port = first; port <= last; ++port) found.ports.push_back(static_cast<u16>(port));
    if (found.ports.size() > most_ports)
      throw Error(node.origin + ": " + node.key + ": it has more than 1000000 ports");
  }
}

}  // namespace

void read_ports(const Node& root, const Node& node, std::span<u16> ports, Notices& notices) {
  PortList found;
  for (const std::string& text : node.texts()) collect_ports(root, node, text, 0, found);
  const std::vector<u16>& wanted = found.ports;
  if (wanted.size() > ports.size()) {
    notices.push_back(node.key + ": using the first " + std::to_string(ports.size()) + " ports");
  }
  std::copy_n(wanted.begin(), std::min(wanted.size(), ports.size()), ports.begin());
}

}  // namespace baleen::config
