#include "modules/chain/layout.hpp"

#include <algorithm>
#include "base/text.hpp"

namespace baleen::chain {
namespace {

ModuleKind find_kind(std::string_view name, std::span<const ModuleKind> kinds) {
  std::vector<ModuleKind> known{{.name = Layout::detection,
                                 .bytes_per_flow = 1,
                                 .stream_depth = ModuleKind::configured_depth,
                                 .looks_at_ip = true,
                                 .runs_on_gpu = true}};
  known.insert(known.end(), kinds.begin(), kinds.end());
  const auto count = std::ranges::count(known, name, &ModuleKind::name);
  if (count == 1) return *std::ranges::find(known, name, &ModuleKind::name);
  if (count > 1) throw Error("two modules are named " + std::string{name});
  std::string names;
  for (const ModuleKind& kind : known) names.append(names.empty() ? "" : ", ").append(kind.name);
  throw Error("the chain names '" + std::string{name} + "', but the modules are " + names);
}

}  // namespace

Layout::Layout(std::string_view text, std::span<const ModuleKind> kinds) {
  bool is_leading = true;
  for (u8 position = 0; const std::string_view choices : split(text, ',')) {
    const std::vector<std::string_view> names = split(choices, '|');
    for (u8 choice = 0; const std::string_view name : names)
      add(name, {position, choice++, static_cast<u8>(names.size() - 1)}, kinds);
    const std::span<Link> here = std::span{links_}.last(names.size());
    is_leading = is_leading && std::ranges::none_of(here, &Link::follows_flows);
    for (Link& link : here) link.seat.is_leading = is_leading;
    ++position;
  }
  check_order();
}

void Layout::add(std::string_view name, Seat seat, std::span<const ModuleKind> kinds) {
  if (links_.size() == most_links) throw Error("a chain has at most " + std::to_string(most_links) + " modules");
  Link link{seat, find_kind(name, kinds)};
  if (link.is_detection() && detects()) throw Error("detect can stand only once in a chain");
  link.seat.module = static_cast<u8>(links_.size());
  if (link.kind.has_callback) {
    const auto earlier = std::ranges::count_if(links_, [](const Link& other) { return other.kind.has_callback; });
    if (earlier == mark::most_callbacks)
      throw Error("a chain has at most " + std::to_string(mark::most_callbacks) + " modules with on_host");
    link.seat.callback_mark = mark::first_callback << earlier;
  }
  links_.push_back(link);
}

// Streams are made once, of the packets that the leading modules leave.
void Layout::check_order() const {
  for (const Link& rewriter : links_) {
    for (const Link& reader : links_) {
      if (!rewriter.kind.rewrites || rewriter.seat.is_leading || reader.kind.stream_depth == 0 ||
          reader.seat.position <= rewriter.seat.position)
        continue;
      throw Error(std::string{reader.kind.name} + " would not see what " + rewriter.kind.name +
                  " rewrites: that has to come after it, or before every module that follows flows");
    }
  }
}

std::span<const Link> Layout::at(u32 position) const {
  const auto found =
      std::ranges::equal_range(links_, position, {}, [](const Link& link) -> u32 { return link.seat.position; });
  return {found.begin(), found.end()};
}

bool Layout::any(bool ModuleKind::* trait) const {
  return std::ranges::any_of(links_, [&](const Link& link) { return link.kind.*trait; });
}

bool Layout::has(std::string_view module) const {
  return std::ranges::any_of(links_, [&](const Link& link) { return link.kind.name == module; });
}

bool Layout::reads_streams() const {
  return std::ranges::any_of(links_, [](const Link& link) { return link.kind.stream_depth != 0; });
}

u64 Layout::bytes_per_flow() const {
  u64 bytes = 0;
  for (const Link& link : links_) bytes += link.kind.bytes_per_flow;
  return bytes;
}

FlowSettings Layout::suited(FlowSettings settings) const {
  if (detects()) return settings;
  u64 depth = 1;  // since 0 is unlimited
  for (const Link& link : links_) {
    const bool is_configured = link.kind.stream_depth == ModuleKind::configured_depth;
    depth =
        std::max(depth, is_configured && settings.stream_depth != 0 ? settings.stream_depth : link.kind.stream_depth);
  }
  settings.stream_depth = depth == max_u64 ? 0 : depth;
  settings.smb_ports = {};
  settings.release = Release::immediate;
  settings.guards_streams = false;
  settings.midstream = true;
  return settings;
}

}  // namespace baleen::chain
