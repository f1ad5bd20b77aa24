#include "modules/filter/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "modules/filter/layer_names.hpp"
#include "modules/filter/protocol_path.hpp"

namespace baleen::filter {
namespace {

struct Branch {
  u64 packets = 0;
  u64 bytes = 0;
  std::map<std::string, size_t> children;  // by their places among all branches
};

std::vector<std::string> names_along(Path path) {
  const auto has = [&](u8 mark) { return (path.marks & mark) != 0; };
  std::vector<std::string> names{link_name(path.link_type)};
  if (has(Path::vlan)) names.emplace_back("VLAN");
  if (has(Path::pppoe)) names.emplace_back("PPPoE");
  if (has(Path::mpls)) names.emplace_back("MPLS");
  if (path.network != ether_type::unknown) names.push_back(network_name(path.network));
  if (has(Path::fragment)) names.emplace_back("fragment");
  if (has(Path::has_protocol)) names.push_back(transport_name(path.protocol));
  if (const char* service = service_name(path.protocol, path.service_port)) names.emplace_back(service);
  if (has(Path::malformed)) names.emplace_back("malformed or cut");
  return names;
}

void append_rows(const std::vector<Branch>& branches, size_t parent, size_t indent, std::string& text) {
  std::vector<std::pair<std::string, size_t>> rows{branches[parent].children.begin(), branches[parent].children.end()};
  std::ranges::stable_sort(rows, std::greater{}, [&](const auto& row) { return branches[row.second].packets; });
  for (const auto& [name, place] : rows) {
    const Branch& branch = branches[place];
    const double share = 100.0 * static_cast<double>(branch.packets) / static_cast<double>(branches[0].packets);
    text += fmt::format("{:<32}{:>14}{:>7.1f}%{:>18}\n", std::string(indent, ' ') + name, branch.packets, share,
                        branch.bytes);
    append_rows(branches, place, indent + 2, text);
  }
}

}  // namespace

std::string hierarchy_text(Span<const PathCount> counts) {
  std::vector<Branch> branches(1);
  for (const PathCount& count : counts) {
    if (count.packets == 0) continue;
    branches[0].packets += count.packets;
    size_t place = 0;
    for (const std::string& name : names_along(Path::unpack(count.path))) {
      place = branches[place].children.emplace(name, branches.size()).first->second;
      if (place == branches.size()) branches.emplace_back();
      branches[place].packets += count.packets;
      branches[place].bytes += count.bytes;
    }
  }
  std::string text = fmt::format("{:<32}{:>14}{:>8}{:>18}\n", "protocol", "packets", "share", "bytes");
  append_rows(branches, 0, 0, text);
  return text;
}

}  // namespace baleen::filter
